#ifndef SPAR_GAMES_FORMATS_SGF_H_
#define SPAR_GAMES_FORMATS_SGF_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "games/record.h"

// The Smart Game Format, for any game: its trees and their syntax.

namespace spar {

struct SgfProperty {
  std::string name;
  std::vector<std::string> values;  // At least one. They keep their escapes.
  int line = 0;
};

struct SgfNode {
  std::vector<SgfProperty> properties;
  std::vector<int> children;  // The first goes on with the same line.

  // Null if the node lacks it.
  const SgfProperty* Find(std::string_view name) const;
  // Adds a property whose value is any text, or replaces it.
  void Set(std::string_view name, std::string_view text);
};

struct SgfGame {
  int number = 0;  // Among the file's games, from 1.
  int line = 0;
  std::string_view text;  // What it was parsed from.
  // The root, the rest of the main line, and then the variations. Indexes link
  // them, so that no depth can overflow the stack.
  std::vector<SgfNode> nodes;

  std::span<const SgfNode> main_line() const;
  // The first on the main line, or null.
  const SgfProperty* Find(std::string_view name) const;
  // Its value as a line with no space around it, or "" if it is absent.
  std::string Value(std::string_view name) const;
  // The root's properties. Only comments keep their line breaks.
  std::vector<Tag> Tags() const;

  // Adds a last child to a node. The reference lasts until the next is added.
  SgfNode& AddChild(int parent);
};

// A value without its escapes and soft line breaks, and the same as one line.
std::string SgfText(std::string_view value);
std::string SgfLine(std::string_view value);

// As in "cannot read SZ[big]".
absl::Status UnreadableSgf(std::string_view name, std::string_view value);

// It ends in a newline.
std::string FormatSgfTree(const SgfGame& game);

// Whether the text begins with a game tree, and not with a remark in brackets.
// This and the next need no decoding first.
bool BeginsSgfGame(std::string_view text);
// Whether a game tree with a property follows whatever text comes first.
bool HoldsSgf(std::string_view text);

// A collection in UTF-8, from one with "\n" for each line end. Each game is
// decoded as its CA says, or else by a guess. This must come before parsing, as
// the second byte of a character may be that of "]" or "\".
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

#endif  // SPAR_GAMES_FORMATS_SGF_H_
