#ifndef SPAR_RPC_PRINTABLE_H_
#define SPAR_RPC_PRINTABLE_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace spar {

// Of Caller.name and Caller.backend.
inline constexpr size_t kLabelBytes = 100;
// Of ReportBoutRequest.failure.
inline constexpr size_t kFailureBytes = 300;

// A worker's text, cut short and safe to show on a terminal.
inline std::string Printable(std::string_view text, size_t max_bytes) {
  std::string shown(text.substr(0, max_bytes));
  std::ranges::replace_if(
      shown, [](char c) { return !absl::ascii_isprint(c); }, '?');
  return shown;
}

}  // namespace spar

#endif  // SPAR_RPC_PRINTABLE_H_
