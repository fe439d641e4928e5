#include "games/formats/sgf_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "games/formats/charset.h"

namespace spar {
namespace {

// How far a root's own properties are looked for, and the longest CA.
constexpr size_t kRootBytes = 512;
constexpr size_t kCharsetNameBytes = 40;

// Takes a mark, and the space after it, off the front of the text.
bool ConsumeMark(std::string_view& text, std::string_view mark) {
  if (!absl::ConsumePrefix(&text, mark)) return false;
  text = SkipSgfSpace(text);
  return true;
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

}  // namespace

std::string_view SkipSgfSpace(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  while (text.starts_with("---")) {
    text.remove_prefix(std::min(text.find_first_not_of('-'), text.size()));
    text = absl::StripLeadingAsciiWhitespace(text);
  }
  return text;
}

std::string_view LeadingSgfName(std::string_view text) {
  if (text.empty() || !absl::ascii_isalpha(text.front())) return "";
  return {text.begin(), std::ranges::find_if_not(text, absl::ascii_isalnum)};
}

bool BeginsSgfProperty(std::string_view text) {
  const std::string_view name = LeadingSgfName(text);
  return !name.empty() && ConsumeMark(text, name) && text.starts_with('[');
}

bool BeginsSgfGame(std::string_view text) {
  std::string_view rest = text;
  if (!ConsumeMark(rest, "(")) return false;
  if (!ConsumeMark(rest, ";"))
    return BeginsBareRoot(rest) || BeginsSgfRoot(text);
  return rest.empty() || absl::ascii_isalpha(rest.front()) ||
         absl::StrContains(";()", rest.front());
}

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

size_t FindSgfGame(std::string_view text) {
  return FindBracket(text, 0, BeginsSgfGame);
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
  return absl::StrReplaceAll(text,
                             {{"\r\n", "\n"}, {"\n\r", "\n"}, {"\r", "\n"}});
}

}  // namespace spar
