#ifndef SPAR_BASE_SLEEP_H_
#define SPAR_BASE_SLEEP_H_

#include <stop_token>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace spar {

// How soon a wait on a file descriptor notices a stop request.
inline constexpr int kPollMilliseconds = 50;

// Returns true after `duration`, or false as soon as a stop is requested.
inline bool SleepFor(absl::Duration duration, const std::stop_token& stop) {
  absl::Notification stopped;
  const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
  return !stopped.WaitForNotificationWithTimeout(duration);
}

}  // namespace spar

#endif  // SPAR_BASE_SLEEP_H_
