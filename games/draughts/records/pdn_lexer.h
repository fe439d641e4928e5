#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_LEXER_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_LEXER_H_

#include <cstdint>
#include <string>
#include <string_view>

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

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_LEXER_H_
