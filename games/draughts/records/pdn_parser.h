#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_PARSER_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_PARSER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spar::draughts {

struct PdnToken {
  enum class Kind : uint8_t {
    kEnd,
    kTag,         // `text` is its name.
    kBadTag,      // `text` says what is wrong.
    kSetUp,       // /FEN "..."/, whose FEN is `value`.
    kMoveNumber,  // `text` is its digits.
    kMove,        // `text` has no spaces.
    kEllipsis,    // In place of a move.
    kRemark,      // A comment of either kind, a move's strength or a NAG.
    kOpen,        // Of a variation.
    kClose,
    kResult,  // Or "*".
    kBad,     // `text` says what is wrong.
  };

  Kind kind = Kind::kEnd;
  std::string text = {};
  std::string value = {};  // In UTF-8, without its escapes.
  int line = 0;
  std::string_view written = {};  // Its part of the lexer's text.
};

// Cuts PDN into tokens. It moves on past a bad one, so that any text comes to
// an end, in a time that is linear in its length.
class PdnLexer {
 public:
  // `text` must outlive the lexer.
  explicit PdnLexer(std::string_view text);

  PdnToken Next();

 private:
  std::string_view Take(size_t length);
  void SkipBlanks();
  PdnToken Read();
  PdnToken ReadTag();
  PdnToken ReadComment();
  PdnToken ReadStray();

  std::string_view rest_;
  size_t tail_;  // The length of what follows the last '}'.
  int line_ = 1;
};

inline constexpr int kMaxPdnPlies = 10'000;
inline constexpr int kMaxPdnTags = 1'000;

struct PdnTag {
  std::string name;
  std::string value;
  int line = 0;
};

struct PdnMove {
  std::string text;
  int number = 0;  // As written, or as counted from the last that is.
  int line = 0;
};

// A game as it is written, whatever its rules and whether or not it keeps them.
struct PdnGame {
  int number = 0;
  int line = 0;
  std::vector<PdnTag> tags;    // A set-up before the first move is a FEN tag.
  std::vector<PdnMove> moves;  // The main line.
  std::optional<PdnMove> set_up;  // The first that follows one of those moves.
  std::string terminator;         // Empty at the end of the file.
  // All of it, with the remarks before it and those on its last line.
  std::string_view text;

  // The last tag of this name, in any case, that has a value; or null.
  const PdnTag* Find(std::string_view name) const;
  // Its value, or "".
  std::string Value(std::string_view name) const;
};

// PDN 3.0's reading grammar. Comments and variations, which may nest to any
// depth, are checked and left in the game's text.
class PdnParser {
 public:
  // Both must outlive the parser. `file` is only for errors.
  PdnParser(std::string_view file, std::string_view text);

  bool done() const { return token_.kind == PdnToken::Kind::kEnd; }
  // The next game, or its first error. Either way it moves on to the one after.
  absl::StatusOr<PdnGame> Next();

 private:
  bool AtTag() const;
  void Advance();
  bool BetweenGames() const;
  void SkipToGame();
  std::string_view ClaimText();
  absl::Status ParseHeader(PdnGame& game);
  absl::Status ParseBody(PdnGame& game);
  void SkipRestOfGame(const PdnGame& game);

  std::string_view file_;
  std::string_view unclaimed_;  // The text after that of the last game.
  PdnLexer lexer_;
  PdnToken token_;
  int previous_line_ = 0;  // Of the token before.
  int games_ = 0;
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_PARSER_H_
