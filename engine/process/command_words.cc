#include "engine/process/command_words.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace spar {
namespace {

constexpr char kUnquoted = '\0';

bool CanBeEscaped(char letter, char quote) {
  return quote == kUnquoted ||
         (quote == '"' && (letter == '"' || letter == '\\'));
}

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitCommand(
    std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = kUnquoted;
  for (size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (quote == kUnquoted && absl::ascii_isspace(letter)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (letter == '\\' && i + 1 < command.size() &&
        CanBeEscaped(command[i + 1], quote)) {
      words.back() += command[++i];
    } else if (quote == kUnquoted && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = kUnquoted;
    } else {
      words.back() += letter;
    }
  }
  if (quote != kUnquoted) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the command has an unclosed ", std::string_view(&quote, 1)));
  }
  if (words.empty()) return absl::InvalidArgumentError("the command is empty");
  return words;
}

}  // namespace spar
