#include "base/usage.h"

#include <atomic>
#include <ctime>
#include <random>

#include "absl/time/time.h"
#include "base/clock.h"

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
  static const uint64_t id = [] {
    std::random_device entropy;
    return std::uniform_int_distribution<uint64_t>(1)(entropy);
  }();
  return id;
}

}  // namespace spar
