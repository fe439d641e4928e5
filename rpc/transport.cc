#include "rpc/transport.h"

#include <sys/resource.h>

#include <algorithm>

namespace spar::rpc {

gpr_timespec DeadlineAfter(absl::Duration timeout) {
  return gpr_time_add(
      gpr_now(GPR_CLOCK_MONOTONIC),
      gpr_time_from_micros(absl::ToInt64Microseconds(timeout), GPR_TIMESPAN));
}

void AllowManyConnections() {
  // Some containers allow a billion, which programs that we start would try to
  // close one by one.
  constexpr rlim_t kEnough = 65536;
  rlimit files = {};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= kEnough)
    return;
  files.rlim_cur = std::min(files.rlim_max, kEnough);
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace spar::rpc
