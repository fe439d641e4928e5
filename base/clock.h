#ifndef SPAR_BASE_CLOCK_H_
#define SPAR_BASE_CLOCK_H_

#include <chrono>
#include <stop_token>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace spar {

// The time for deadlines and game clocks, which setting the date does not move.
// It cannot be compared with absl::Now.
inline absl::Time SteadyNow() {
  return absl::UnixEpoch() +
         absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

// How soon a wait on a file descriptor notices a stop request.
inline constexpr int kPollMilliseconds = 50;

// Returns true after `duration`, or false as soon as a stop is requested.
inline bool SleepFor(absl::Duration duration, const std::stop_token& stop) {
  absl::Notification stopped;
  const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
  return !stopped.WaitForNotificationWithTimeout(duration);
}

}  // namespace spar

#endif  // SPAR_BASE_CLOCK_H_
