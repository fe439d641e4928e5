#ifndef SPAR_RPC_TRANSPORT_H_
#define SPAR_RPC_TRANSPORT_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "grpc/support/time.h"

// What both ends of a connection go by.

namespace spar::rpc {

inline constexpr int kMaxMessageBytes = 16 << 20;
// A worker pings a learner that has been silent for this long, and gives the
// connection up after as long again. The learner is twice as patient.
inline constexpr int kKeepAliveMs = 10'000;
// gRPC waits a minute for the answer to a ping, whatever its keep-alive timeout
// says, unless this channel argument is set too.
inline constexpr const char* kPingTimeoutArgument =
    "grpc.http2.ping_timeout_ms";
// After a stop, the longest that an actor sends its last games, and that a
// learner takes them. Slurm and Kubernetes allow 30 seconds.
inline constexpr absl::Duration kLongestShutdown = absl::Seconds(25);

// For gRPC, on the monotonic clock.
gpr_timespec DeadlineAfter(absl::Duration timeout);

// Lifts the usual limit of 1024 open files as far as the system allows, as each
// connection takes one.
void AllowManyConnections();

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

}  // namespace spar::rpc

#endif  // SPAR_RPC_TRANSPORT_H_
