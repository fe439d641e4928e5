#ifndef SPAR_ENGINE_PROCESS_GTP_FRAMING_H_
#define SPAR_ENGINE_PROCESS_GTP_FRAMING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// The framing of the Go Text Protocol, version 2, as an engine sees it.

namespace spar::engine {

inline constexpr size_t kMaxGtpLineBytes = 1 << 16;

struct GtpRequest {
  std::string id;  // Empty if it has none.
  std::string command;
  std::vector<std::string> arguments;
  bool too_long = false;  // Even without its comment.
};

// Skips a comment and control characters. Nothing if no word is left.
std::optional<GtpRequest> ParseGtpRequest(std::string_view line);

// A success or a failure. Empty lines within it, which would end it early, are
// left out.
std::string FormatGtpResponse(const GtpRequest& request,
                              const absl::StatusOr<std::string>& result);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_GTP_FRAMING_H_
