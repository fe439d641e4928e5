#ifndef SPAR_BASE_STEADY_NOW_H_
#define SPAR_BASE_STEADY_NOW_H_

#include <chrono>

#include "absl/time/time.h"

namespace spar {

// The time for deadlines and game clocks, which setting the date does not move.
// It cannot be compared with absl::Now.
inline absl::Time SteadyNow() {
  return absl::UnixEpoch() +
         absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace spar

#endif  // SPAR_BASE_STEADY_NOW_H_
