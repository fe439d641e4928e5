#include "base/usage.h"

#include <atomic>
#include <ctime>

#include "absl/time/time.h"
#include "base/clock.h"
#include "base/unique_id.h"

namespace spar {
namespace {

std::atomic<double> gpu_taken_at = 0;

double SteadySeconds() {
  return absl::ToDoubleSeconds(SteadyNow() - absl::UnixEpoch());
}

}  // namespace

Usage ProcessUsage() {
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  const double taken_at = gpu_taken_at;
  return {absl::ToDoubleSeconds(absl::DurationFromTimespec(used)),
          taken_at == 0 ? 0 : SteadySeconds() - taken_at};
}

void StartGpuClock() {
  double never = 0;
  gpu_taken_at.compare_exchange_strong(never, SteadySeconds());
}

uint64_t ProcessId() {
  static const uint64_t id = NewUniqueId();
  return id;
}

}  // namespace spar
