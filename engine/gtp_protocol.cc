#include "engine/gtp_protocol.h"

#include <algorithm>
#include <istream>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "games/utf8.h"

namespace spar {
namespace {

constexpr size_t kMaxGtpLineBytes = 1 << 16;

// The line without its comment or control characters, and of at most one byte
// over the limit.
std::string ReadCleanLine(std::istream& input) {
  std::string line;
  bool in_comment = false;
  for (char letter = 0; input.get(letter) && letter != '\n';) {
    if (letter == '#') in_comment = true;
    if (letter == '\t') letter = ' ';
    if (!in_comment && !absl::ascii_iscntrl(letter) &&
        line.size() <= kMaxGtpLineBytes) {
      line += letter;
    }
  }
  return line;
}

}  // namespace

std::optional<GtpRequest> ReadGtpRequest(std::istream& input) {
  while (input) {
    const std::string line = ReadCleanLine(input);
    const std::vector<std::string> words = absl::StrSplit(
        absl::StripPrefix(line, kByteOrderMark), ' ', absl::SkipEmpty());
    if (words.empty()) continue;

    GtpRequest request;
    auto word = words.begin();
    if (std::ranges::all_of(*word, absl::ascii_isdigit)) request.id = *word++;
    if (word != words.end()) request.command = *word++;
    request.arguments.assign(word, words.end());
    request.too_long = line.size() > kMaxGtpLineBytes;
    return request;
  }
  return std::nullopt;
}

std::string FormatGtpResponse(const GtpRequest& request,
                              const absl::StatusOr<std::string>& result) {
  const std::string_view text =
      result.ok() ? std::string_view(*result) : result.status().message();
  return absl::StrCat(
      result.ok() ? "=" : "?", request.id, text.starts_with('\n') ? " \n" : " ",
      absl::StrJoin(absl::StrSplit(text, '\n', absl::SkipWhitespace()), "\n"),
      "\n\n");
}

}  // namespace spar
