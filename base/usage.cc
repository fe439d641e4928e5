#include "base/usage.h"

#include <array>
#include <atomic>
#include <ctime>

#include "absl/time/time.h"
#include "base/clock.h"
#include "base/unique_id.h"

namespace spar {
namespace {

// When each GPU was taken, or 0.
std::array<std::atomic<double>, 64> gpu_taken_at = {};

double SteadySeconds() {
  return absl::ToDoubleSeconds(SteadyNow() - absl::UnixEpoch());
}

}  // namespace

Usage ProcessUsage() {
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  Usage usage = {absl::ToDoubleSeconds(absl::DurationFromTimespec(used))};
  for (const double taken_at : gpu_taken_at) {
    if (taken_at != 0) usage.gpu_seconds += SteadySeconds() - taken_at;
  }
  return usage;
}

void StartGpuClock(int index) {
  double never = 0;
  gpu_taken_at.at(index).compare_exchange_strong(never, SteadySeconds());
}

uint64_t ProcessId() {
  static const uint64_t id = NewUniqueId();
  return id;
}

}  // namespace spar
