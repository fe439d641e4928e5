#ifndef SPAR_ENGINE_GTP_PROTOCOL_H_
#define SPAR_ENGINE_GTP_PROTOCOL_H_

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// The framing of the Go Text Protocol, version 2, as an engine sees it.

namespace spar {

struct GtpRequest {
  std::string id;  // Empty if it has none.
  std::string command;
  std::vector<std::string> arguments;
  bool too_long = false;  // Over 64 KiB, and so cut short.
};

// Skips comments, empty lines and control characters. Nothing at the end of the
// input.
std::optional<GtpRequest> ReadGtpRequest(std::istream& input);

// A success or a failure. Empty lines within it, which would end it early, are
// left out.
std::string FormatGtpResponse(const GtpRequest& request,
                              const absl::StatusOr<std::string>& result);

}  // namespace spar

#endif  // SPAR_ENGINE_GTP_PROTOCOL_H_
