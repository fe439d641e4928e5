#ifndef SPAR_GAMES_SGF_PARSER_H_
#define SPAR_GAMES_SGF_PARSER_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spar {

struct SgfProperty {
  std::string name;
  std::vector<std::string> values;  // At least one, each a line of UTF-8.
  int line = 0;
};

// The main line of a game tree.
struct SgfGame {
  int number = 0;  // Among the file's games, from 1.
  int line = 0;
  std::vector<SgfProperty> root;
  std::vector<SgfProperty> rest;  // Those of the other nodes, in order.
};

// The syntax of the Smart Game Format, for any game.
class SgfParser {
 public:
  // Both must outlive the parser.
  SgfParser(std::string_view file, std::string_view text);

  bool done() const { return text_.empty(); }

  // After an error, it goes on at the next line that begins a game tree.
  absl::StatusOr<SgfGame> Next();

 private:
  absl::Status ReadTree(SgfGame& game);
  absl::StatusOr<SgfProperty> ReadProperty();
  absl::StatusOr<std::string> ReadValue();
  void Skip(size_t bytes);
  void SkipSpace();

  std::string_view file_;
  std::string_view text_;  // What is left.
  int line_ = 1;
  int games_ = 0;
};

}  // namespace spar

#endif  // SPAR_GAMES_SGF_PARSER_H_
