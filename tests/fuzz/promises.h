#ifndef SPAR_TESTS_FUZZ_PROMISES_H_
#define SPAR_TESTS_FUZZ_PROMISES_H_

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "games/formats/text.h"

namespace spar::fuzz {

void Require(bool kept, const auto&... promise) {
  if (!kept) throw std::logic_error(absl::StrCat("broken: ", promise...));
}

inline bool IsUtf8Line(std::string_view text) {
  return IsUtf8(text) && std::ranges::none_of(text, absl::ascii_iscntrl);
}

// Whether the input was accepted. If not, the error must blame the input, in
// words that are fit for a terminal, a page or a JSON string.
inline bool Accepted(const absl::Status& status) {
  if (status.ok()) return true;
  const std::string_view cause = status.message();
  Require(absl::IsInvalidArgument(status), "input is to blame: ", cause);
  Require(!cause.empty() && cause.size() <= 1000 && IsUtf8Line(cause),
          "an error is a short line of UTF-8: ", cause);
  return false;
}

template <typename T>
bool Accepted(const absl::StatusOr<T>& result) {
  return Accepted(result.status());
}

// Takes the first line off the input.
inline std::string_view TakeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

}  // namespace spar::fuzz

#endif  // SPAR_TESTS_FUZZ_PROMISES_H_
