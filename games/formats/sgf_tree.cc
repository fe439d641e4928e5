#include "games/formats/sgf_tree.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/formats/text.h"

namespace spar {
namespace {

// A line is broken before the first node that begins beyond this.
constexpr size_t kSgfLineWidth = 72;

std::string EscapeSgfText(std::string_view text) {
  const std::string lines =
      absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                    [](std::string* out, std::string_view line) {
                      out->append(ToUtf8Line(line));
                    });
  return absl::StrReplaceAll(lines, {{"\\", "\\\\"}, {"]", "\\]"}});
}

void AppendSgfNode(const SgfNode& node, std::string& sgf) {
  sgf += ';';
  for (const SgfProperty& property : node.properties)
    absl::StrAppend(&sgf, property.name, "[",
                    absl::StrJoin(property.values, "]["), "]");
}

}  // namespace

const SgfProperty* SgfNode::Find(std::string_view name) const {
  const auto found = std::ranges::find(properties, name, &SgfProperty::name);
  return found == properties.end() ? nullptr : &*found;
}

void SgfNode::Set(std::string_view name, std::string_view text) {
  SgfProperty property = {std::string(name), {EscapeSgfText(text)}};
  const auto found = std::ranges::find(properties, name, &SgfProperty::name);
  if (found == properties.end()) {
    properties.push_back(std::move(property));
  } else {
    *found = std::move(property);
  }
}

std::span<const SgfNode> SgfGame::main_line() const {
  const auto last = std::ranges::find_if(
      nodes, [](const SgfNode& node) { return node.children.empty(); });
  return {nodes.begin(), last + 1};
}

const SgfProperty* SgfGame::Find(std::string_view name) const {
  for (const SgfNode& node : main_line()) {
    if (const SgfProperty* property = node.Find(name)) return property;
  }
  return nullptr;
}

std::string SgfGame::Value(std::string_view name) const {
  const SgfProperty* property = Find(name);
  if (property == nullptr) return "";
  std::string value = SgfLine(property->values.front());
  absl::StripAsciiWhitespace(&value);
  return value;
}

std::vector<Tag> SgfGame::Tags() const {
  std::vector<Tag> tags;
  for (const SgfProperty& property : nodes.front().properties) {
    const std::string value = absl::StrJoin(property.values, " ");
    const bool comment = property.name == "C" || property.name == "GC";
    tags.push_back({property.name, comment ? SgfText(value) : SgfLine(value)});
  }
  return tags;
}

SgfNode& SgfGame::AddChild(int parent) {
  nodes[parent].children.push_back(static_cast<int>(nodes.size()));
  return nodes.emplace_back();
}

std::string SgfText(std::string_view value) {
  std::string text;
  for (size_t i = 0; i < value.size(); ++i) {
    const bool escaped = value[i] == '\\' && i + 1 < value.size();
    if (escaped) ++i;
    if (!escaped || value[i] != '\n') text += value[i];
  }
  return text;
}

std::string SgfLine(std::string_view value) {
  return ToUtf8Line(SgfText(value));
}

absl::Status UnreadableSgf(std::string_view name, std::string_view value) {
  return BadInput("cannot read ", name, "[", Excerpt(value), "]");
}

std::string FormatSgfTree(const SgfGame& game) {
  constexpr int kClose = -1;
  std::string sgf;
  // The first nodes of variations that are still to write, and their ends.
  std::vector<int> pending = {0};
  while (!pending.empty()) {
    const int first = pending.back();
    pending.pop_back();
    if (first == kClose) {
      sgf += ')';
      continue;
    }
    if (first > 0) sgf += '\n';
    size_t line_start = sgf.size();
    sgf += '(';
    const SgfNode* node = &game.nodes[first];
    AppendSgfNode(*node, sgf);
    while (node->children.size() == 1) {
      if (node == game.nodes.data() ||
          sgf.size() - line_start >= kSgfLineWidth) {
        sgf += '\n';
        line_start = sgf.size();
      }
      node = &game.nodes[node->children.front()];
      AppendSgfNode(*node, sgf);
    }
    pending.push_back(kClose);
    pending.insert(pending.end(), node->children.rbegin(),
                   node->children.rend());
  }
  return sgf + "\n";
}

}  // namespace spar
