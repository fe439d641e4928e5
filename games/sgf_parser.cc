#include "games/sgf_parser.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "games/record.h"
#include "games/sgf_text.h"

namespace spar {
namespace {

// Grows a tree from its marks and properties, in the order of the text.
class TreeBuilder {
 public:
  explicit TreeBuilder(SgfGame& game) : game_(game) {}

  void AddMark(char mark) {
    in_node_ = mark == ';';
    if (mark == '(') {
      forks_.push_back(node_);
    } else if (mark == ')') {
      node_ = forks_.back();
      forks_.pop_back();
    } else if (game_.nodes.empty()) {
      game_.nodes.emplace_back();
    } else {
      game_.AddChild(std::exchange(node_, game_.nodes.size()));
    }
  }

  void Add(SgfProperty property) {
    if (!in_node_) AddMark(';');
    game_.nodes[node_].properties.push_back(std::move(property));
  }

 private:
  SgfGame& game_;
  int node_ = 0;
  bool in_node_ = false;
  std::vector<int> forks_;  // Where each open variation branched off.
};

// Before FF[4] only the capitals counted: "SiZe" is SZ.
std::string ShortName(std::string_view written) {
  std::string name(written);
  std::erase_if(name, absl::ascii_islower);
  return name.empty() || !absl::ascii_isupper(name.front())
             ? absl::AsciiStrToUpper(written)
             : name;
}

bool MayFollowValue(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return text.empty() || absl::StrContains("[;()", text.front()) ||
         BeginsSgfProperty(text);
}

}  // namespace

SgfParser::SgfParser(std::string_view file, std::string_view text)
    : file_(file), at_{text} {
  Skip(FindSgfGame(text));
}

absl::StatusOr<SgfGame> SgfParser::Next() {
  SgfGame game;
  game.number = ++games_;
  game.line = at_.line;
  game.text = at_.text;
  items_ = 0;
  ReadTree(game);
  game.text.remove_suffix(at_.text.size());
  SkipSpace();
  if (at_.text.starts_with(";B[") || at_.text.starts_with(";W["))
    Fail(at_.line, "a ) ends the game before its last moves");
  Skip(FindSgfGame(at_.text));
  if (error_.ok()) return game;
  return std::exchange(error_, absl::OkStatus());
}

// A game that lacks its end swallows those after it as variations. Once that
// has happened, whatever looks like a root is taken for the next game.
void SgfParser::ReadTree(SgfGame& game) {
  TreeBuilder builder(game);
  std::optional<Place> next_root;
  int depth = 0;
  for (; !done(); SkipSpace()) {
    const char mark = at_.text.front();
    if (absl::ascii_isalpha(mark)) {
      SgfProperty property = ReadProperty();
      if (error_.ok()) builder.Add(std::move(property));
      continue;
    }
    if (mark == '(' && depth > 0 && !next_root && BeginsSgfRoot(at_.text)) {
      next_root = at_;
      if (cut_short_) break;
    }
    if (!absl::StrContains("(;)", mark) && error_.ok()) {
      Fail(at_.line, absl::StrCat("'", absl::CHexEscape(at_.text.substr(0, 1)),
                                  "' is out of place"));
    }
    if (mark == ')' ? error_.ok() : Admit()) builder.AddMark(mark);
    Skip(1);
    if (mark == '(') ++depth;
    if (mark == ')' && --depth == 0) return;
  }
  Fail(game.line, "a ( is never closed");
  at_ = next_root.value_or(at_);
  cut_short_ = true;
}

SgfProperty SgfParser::ReadProperty() {
  const std::string_view name = LeadingSgfName(at_.text);
  SgfProperty property = {ShortName(name), {}, at_.line};
  Skip(name.size());
  for (SkipSpace(); at_.text.starts_with('['); SkipSpace()) {
    std::string value = ReadValue();
    if (Admit()) property.values.push_back(std::move(value));
  }
  if (property.values.empty()) Fail(property.line, "a property has no [value]");
  return property;
}

// Servers write "PB[Ann [3k]]", so a "]" that pairs with a "[" inside the value
// ends it only if SGF goes on from there.
std::string SgfParser::ReadValue() {
  const std::string_view text = at_.text;
  std::string value;
  int brackets = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      value += text[i++];
    } else if (text[i] == '[') {
      ++brackets;
    } else if (text[i] == ']') {
      if (brackets-- == 0 || MayFollowValue(text.substr(i + 1))) {
        Skip(i + 1);
        return value;
      }
      value += '\\';
    }
    value += text[i];
  }
  Fail(at_.line, "a [ is never closed");
  Skip(text.size());
  return value;
}

bool SgfParser::Admit() {
  if (++items_ == kMaxSgfItems + 1) {
    Fail(at_.line, absl::StrCat("it is over the limit of ", kMaxSgfItems,
                                " nodes, variations and values"));
  }
  return error_.ok();
}

void SgfParser::Fail(int line, std::string_view cause) {
  if (error_.ok()) error_ = RecordError(file_, line, games_, 0, cause);
}

void SgfParser::Skip(size_t bytes) {
  const std::string_view skipped = at_.text.substr(0, bytes);
  at_.line += static_cast<int>(std::ranges::count(skipped, '\n'));
  at_.text.remove_prefix(skipped.size());
}

void SgfParser::SkipSpace() { Skip(at_.text.find_first_not_of(" \t\n\v\f")); }

}  // namespace spar
