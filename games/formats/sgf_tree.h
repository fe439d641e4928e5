#ifndef SPAR_GAMES_FORMATS_SGF_TREE_H_
#define SPAR_GAMES_FORMATS_SGF_TREE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "games/record.h"

// A game tree of the Smart Game Format, for any game.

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

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_SGF_TREE_H_
