#include "engine/process/gtp_framing.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "games/formats/text.h"

namespace spar::engine {

std::optional<GtpRequest> ParseGtpRequest(std::string_view line) {
  line = line.substr(0, line.find('#'));
  std::string clean(absl::StripPrefix(line, kByteOrderMark));
  std::ranges::replace(clean, '\t', ' ');
  std::erase_if(clean, absl::ascii_iscntrl);
  const std::vector<std::string> words =
      absl::StrSplit(clean, ' ', absl::SkipEmpty());
  if (words.empty()) return std::nullopt;

  GtpRequest request;
  auto word = words.begin();
  if (std::ranges::all_of(*word, absl::ascii_isdigit)) request.id = *word++;
  if (word != words.end()) request.command = *word++;
  request.arguments.assign(word, words.end());
  request.too_long = line.size() > kMaxGtpLineBytes;
  return request;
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

}  // namespace spar::engine
