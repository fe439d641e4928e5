#ifndef SPAR_GAMES_FORMATS_SGF_PARSER_H_
#define SPAR_GAMES_FORMATS_SGF_PARSER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/formats/sgf_tree.h"

namespace spar {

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
