#include "games/formats/sgf.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/formats/text.h"

namespace spar {
namespace {

// A line is broken before the first node that begins beyond this.
constexpr size_t kSgfLineWidth = 72;

std::string EscapeSgfText(std::string_view text) {
  return absl::StrReplaceAll(ToUtf8Lines(text), {{"\\", "\\\\"}, {"]", "\\]"}});
}

void AppendSgfNode(const SgfNode& node, std::string& sgf) {
  sgf += ';';
  for (const SgfProperty& property : node.properties)
    absl::StrAppend(&sgf, property.name, "[",
                    absl::StrJoin(property.values, "]["), "]");
}

// How far a root's own properties are looked for, and the longest CA.
constexpr size_t kRootBytes = 512;
constexpr size_t kCharsetNameBytes = 40;

// The text without the space that it begins with. Three or more dashes, which
// some programs rule between nodes, count as space.
std::string_view SkipSgfSpace(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  while (text.starts_with("---")) {
    text.remove_prefix(std::min(text.find_first_not_of('-'), text.size()));
    text = absl::StripLeadingAsciiWhitespace(text);
  }
  return text;
}

// The property name with which the text begins, or "".
std::string_view LeadingSgfName(std::string_view text) {
  if (text.empty() || !absl::ascii_isalpha(text.front())) return "";
  return {text.begin(), std::ranges::find_if_not(text, absl::ascii_isalnum)};
}

// Takes a mark, and the space after it, off the front of the text.
bool ConsumeMark(std::string_view& text, std::string_view mark) {
  if (!absl::ConsumePrefix(&text, mark)) return false;
  text = SkipSgfSpace(text);
  return true;
}

// Whether the text begins with a name and a "[".
bool BeginsSgfProperty(std::string_view text) {
  const std::string_view name = LeadingSgfName(text);
  return !name.empty() && ConsumeMark(text, name) && text.starts_with('[');
}

size_t FindBracket(std::string_view text, size_t from,
                   bool (*begins)(std::string_view)) {
  size_t at = text.find('(', from);
  while (at != std::string_view::npos && !begins(text.substr(at)))
    at = text.find('(', at + 1);
  return at;
}

std::string_view DeclaredCharset(std::string_view game) {
  for (size_t at = game.find("CA["); at != std::string_view::npos;
       at = game.find("CA[", at + 1)) {
    if (at > 0 && absl::ascii_isupper(game[at - 1])) continue;
    const std::string_view name = game.substr(at + 3, kCharsetNameBytes);
    return absl::StripAsciiWhitespace(name.substr(0, name.find_first_of("]/")));
  }
  return "";
}

// Whether it begins with a tree whose first node has what only a root may have.
bool BeginsSgfRoot(std::string_view text) {
  text = text.substr(0, kRootBytes);
  if (!ConsumeMark(text, "(")) return false;
  ConsumeMark(text, ";");
  while (text.starts_with('[') || BeginsSgfProperty(text)) {
    const std::string_view name = LeadingSgfName(text);
    if (name == "GM" || name == "FF" || name == "SZ" || name == "CA")
      return true;
    text.remove_prefix(std::min(text.find(']'), text.size()));
    ConsumeMark(text, "]");
  }
  return false;
}

// Where the first game tree begins, or npos.
size_t FindSgfGame(std::string_view text) {
  return FindBracket(text, 0, BeginsSgfGame);
}

// Some programs leave out the root's semicolon. A remark in brackets may quote
// a move or hold a "[", but does not go on as SGF.
bool BeginsBareRoot(std::string_view text) {
  const std::string_view name = LeadingSgfName(text);
  if (!BeginsSgfProperty(text) || name.size() != 2 ||
      !std::ranges::all_of(name, absl::ascii_isupper))
    return false;
  text = text.substr(0, kRootBytes);
  text.remove_prefix(std::min(text.find(']'), text.size()));
  return ConsumeMark(text, "]") &&
         (BeginsSgfProperty(text) || text.starts_with(';') ||
          text.starts_with('['));
}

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

// Names, comments and the like, in which people type anything.
bool HoldsProse(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"AN", "AP", "BR", "BT", "C",  "CP", "EV", "GC", "GN", "N",  "ON",
       "OT", "PB", "PC", "PW", "RE", "RO", "SO", "TE", "US", "WR", "WT"});
  return std::ranges::binary_search(kNames, name);
}

bool MayFollowValue(std::string_view text) {
  text = SkipSgfSpace(text);
  return text.empty() || absl::StrContains("[;()", text.front()) ||
         BeginsSgfProperty(text);
}

bool GoesOnAsSgf(std::string_view text) {
  return !SkipSgfSpace(text).empty() && MayFollowValue(text);
}

// Where the last "]" before any "[" is, if more SGF follows it; or else npos.
size_t FindLateClose(std::string_view text) {
  const size_t at = text.substr(0, text.find('[')).rfind(']');
  return at != std::string_view::npos && GoesOnAsSgf(text.substr(at + 1))
             ? at
             : std::string_view::npos;
}

// Whether, before `end`, more of a game follows a "]" that pairs with no "[".
bool ClosesValue(std::string_view text, size_t end) {
  int open = 0;
  for (size_t i = 0; i < std::min(end, text.size()); ++i) {
    if (text[i] == '[') ++open;
    if (text[i] != ']') continue;
    const std::string_view rest = SkipSgfSpace(text.substr(i + 1));
    const bool is_apart =
        rest.starts_with('(') && (!BeginsSgfGame(rest) || BeginsSgfRoot(rest));
    if (open == 0 && GoesOnAsSgf(rest) && !is_apart) return true;
    open = std::max(open - 1, 0);
  }
  return false;
}

// Whether a "[" after this text would look like that of a property.
bool EndsInName(std::string_view text) {
  if (absl::ascii_isalpha(text.back())) return true;
  return absl::ascii_isupper(absl::StripTrailingAsciiWhitespace(text).back());
}

// Where the "]" is that closes the "[" with which `text` begins, or npos. Not
// every program escapes the others. One that pairs with a "[", as in
// "PB[Ann [3k]]", is passed over unless SGF goes on from there. In prose so is
// a lone one, unless that would swallow what may be a property.
size_t FindEndOfValue(std::string_view text, bool is_prose) {
  size_t first_lone = std::string_view::npos;
  size_t late_close = FindLateClose(text.substr(1)) + 1;  // 0 for none.
  int open = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i + 1);
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '[') {
      if (first_lone < i && EndsInName(text.substr(0, i))) break;
      late_close = i + FindLateClose(rest) + 1;
      ++open;
    } else if (text[i] == ']') {
      const bool goes_on =
          is_prose &&
          (i < late_close || (open > 0 && SkipSgfSpace(rest).starts_with('[')));
      if (!goes_on && MayFollowValue(rest)) return i;
      if (open > 0) {
        --open;
      } else if (is_prose) {
        first_lone = std::min(first_lone, i);
      } else {
        return i;
      }
    }
  }
  return first_lone;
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

bool BeginsSgfGame(std::string_view text) {
  std::string_view rest = text;
  if (!ConsumeMark(rest, "(")) return false;
  if (!ConsumeMark(rest, ";"))
    return BeginsBareRoot(rest) || BeginsSgfRoot(text);
  return rest.empty() || absl::ascii_isalpha(rest.front()) ||
         absl::StrContains(";()", rest.front());
}

bool HoldsSgf(std::string_view text) {
  return FindBracket(text, 0, [](std::string_view tree) {
           return ConsumeMark(tree, "(") &&
                  (ConsumeMark(tree, ";") ? BeginsSgfProperty(tree)
                                          : BeginsBareRoot(tree));
         }) != std::string_view::npos;
}

std::string DecodeSgf(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view game =
        bytes.substr(0, FindBracket(bytes, 1, BeginsSgfRoot));
    text += ToUtf8(game, DeclaredCharset(game));
    bytes.remove_prefix(game.size());
  }
  return text;
}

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
  const size_t next_game = FindSgfGame(at_.text);
  if (has_prose_ && ClosesValue(at_.text, next_game))
    FailAsStray(at_.line, "a ) ends the game inside a value");
  Skip(next_game);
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
      FailAsStray(at_.line,
                  absl::StrCat("'", absl::CHexEscape(at_.text.substr(0, 1)),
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
  const bool is_prose = HoldsProse(property.name);
  has_prose_ |= is_prose;
  Skip(name.size());
  for (SkipSpace(); at_.text.starts_with('['); SkipSpace()) {
    std::string value = ReadValue(is_prose);
    if (Admit()) property.values.push_back(std::move(value));
  }
  if (property.values.empty())
    FailAsStray(property.line, "a property has no [value]");
  return property;
}

std::string SgfParser::ReadValue(bool is_prose) {
  const size_t end = FindEndOfValue(at_.text, is_prose);
  if (end == std::string_view::npos) {
    Fail(at_.line, "a [ is never closed");
    Skip(end);
    return "";
  }
  std::string value;
  for (size_t i = 1; i < end; ++i) {
    if (at_.text[i] == ']') value += '\\';
    if (at_.text[i] == '\\') value += at_.text[i++];
    value += at_.text[i];
  }
  Skip(end + 1);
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

void SgfParser::FailAsStray(int line, std::string_view cause) {
  if (!error_.ok()) return;
  Fail(line,
       absl::StrCat(
           cause,
           has_prose_ ? R"(; escape any ] in a name or a comment as \])" : ""));
}

void SgfParser::Skip(size_t bytes) {
  const std::string_view skipped = at_.text.substr(0, bytes);
  at_.line += static_cast<int>(std::ranges::count(skipped, '\n'));
  at_.text.remove_prefix(skipped.size());
}

void SgfParser::SkipSpace() {
  Skip(at_.text.size() - SkipSgfSpace(at_.text).size());
}

}  // namespace spar
