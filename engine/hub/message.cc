#include "engine/hub/message.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "base/status.h"

namespace spar::engine {
namespace {

bool EndsWord(char letter) {
  return absl::ascii_isspace(letter) || letter == '=' || letter == '"';
}

// These take from the front of `rest`, with the white space that follows.

std::string_view Take(std::string_view& rest, size_t size) {
  const std::string_view taken = rest.substr(0, size);
  rest = absl::StripLeadingAsciiWhitespace(rest.substr(size));
  return taken;
}

std::string_view TakeWord(std::string_view& rest) {
  return Take(rest, std::ranges::find_if(rest, EndsWord) - rest.begin());
}

absl::StatusOr<std::string_view> TakeName(std::string_view& rest) {
  if (!EndsWord(rest.front())) return TakeWord(rest);
  return BadInput("a name is missing before ", rest);
}

absl::StatusOr<std::string_view> TakeValue(std::string_view& rest) {
  if (!rest.starts_with('"')) return TakeWord(rest);
  const size_t close = rest.find('"', 1);
  if (close != std::string_view::npos)
    return Take(rest, close + 1).substr(1, close - 1);
  return BadInput("the closing quote is missing from ", rest);
}

std::string FormatValue(std::string value) {
  for (char& letter : value) {
    if (letter == '"') letter = '\'';
    if (!absl::ascii_isprint(letter)) letter = '?';
  }
  if (std::ranges::none_of(value, EndsWord)) return value;
  return absl::StrCat("\"", value, "\"");
}

}  // namespace

std::optional<std::string_view> HubMessage::Find(std::string_view name) const {
  std::optional<std::string_view> found;
  for (const auto& [key, value] : arguments) {
    if (key == name) found = value;
  }
  return found;
}

std::string_view HubCommandOf(std::string_view line) {
  std::string_view rest = TrimPlainText(line);
  return TakeWord(rest);
}

absl::StatusOr<HubMessage> ParseHubMessage(std::string_view line) {
  std::string_view rest = TrimPlainText(line);
  HubMessage message;
  if (rest.empty()) return message;
  SPAR_ASSIGN_OR_RETURN(message.command, TakeName(rest));
  while (!rest.empty()) {
    auto& [name, value] = message.arguments.emplace_back();
    SPAR_ASSIGN_OR_RETURN(name, TakeName(rest));
    if (!rest.starts_with('=')) continue;
    Take(rest, 1);
    SPAR_ASSIGN_OR_RETURN(value, TakeValue(rest));
  }
  return message;
}

std::string FormatHubMessage(const HubMessage& message) {
  std::string line = message.command;
  for (const auto& [name, value] : message.arguments) {
    absl::StrAppend(&line, " ", name, value.empty() ? "" : "=",
                    FormatValue(value));
  }
  return line;
}

}  // namespace spar::engine
