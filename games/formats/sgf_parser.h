#ifndef SPAR_GAMES_FORMATS_SGF_PARSER_H_
#define SPAR_GAMES_FORMATS_SGF_PARSER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/formats/sgf_tree.h"

// What can be told of SGF before it is parsed, and even before it is decoded.

namespace spar {

// The text without the space that it begins with. Three or more dashes, which
// some programs rule between nodes, count as space.
std::string_view SkipSgfSpace(std::string_view text);

// The property name with which the text begins, or "".
std::string_view LeadingSgfName(std::string_view text);
// Whether it begins with a name and a "[".
bool BeginsSgfProperty(std::string_view text);

// Whether the text begins with a game tree, and not with a remark in brackets.
bool BeginsSgfGame(std::string_view text);
// Whether that tree's first node has a property that only a root may have.
bool BeginsSgfRoot(std::string_view text);
// Where the first game tree begins, or npos.
size_t FindSgfGame(std::string_view text);
// Whether a game tree with a property follows whatever text comes first.
bool HoldsSgf(std::string_view text);

// A collection in UTF-8, with "\n" for each line end. Each game is decoded as
// its CA says, or else by a guess. This must come before parsing, as the second
// byte of a character may be that of "]" or "\".
std::string DecodeSgf(std::string_view bytes);

// A game's nodes, variations and values together.
inline constexpr int kMaxSgfItems = 1'000'000;

// The syntax of the Smart Game Format, for any game and any version. Text
// between the games is skipped.
class SgfParser {
 public:
  // `text` is from DecodeSgf. Both must outlive the parser.
  SgfParser(std::string_view file, std::string_view text);

  bool done() const { return at_.text.empty(); }

  // After an error, it goes on at the next game.
  absl::StatusOr<SgfGame> Next();

 private:
  struct Place {
    std::string_view text;  // What is left.
    int line = 1;
  };

  void ReadTree(SgfGame& game);
  SgfProperty ReadProperty();
  std::string ReadValue(bool is_prose);
  // Counts an item, and says whether it is worth keeping.
  bool Admit();
  // Notes a game's first error. Reading goes on, to find where the game ends.
  void Fail(int line, std::string_view cause);
  // The same for what may be the rest of a value that a "]" cut short.
  void FailAsStray(int line, std::string_view cause);
  void Skip(size_t bytes);
  void SkipSpace();

  std::string_view file_;
  Place at_;
  int games_ = 0;
  bool cut_short_ = false;  // Some game has lacked its end.
  bool has_prose_ = false;  // Some name or comment has been read.
  int items_ = 0;           // Of the game that is being read.
  absl::Status error_;      // Of the same.
};

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_SGF_PARSER_H_
