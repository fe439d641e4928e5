#include "base/core_budget.h"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "absl/log/check.h"
#include "base/cgroup.h"

namespace spar {
namespace {

// Background work nearly always takes its core straight back, so it wakes no
// other background thread. This often, those look for a core that was left.
constexpr absl::Duration kBackgroundPatience = absl::Milliseconds(20);

}  // namespace

int AvailableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(cores, CgroupCoreLimit("/").value_or(cores)));
}

CoreBudget::Lease::Lease(CoreBudget& budget, Priority priority, int cores)
    : budget_(budget), priority_(priority), cores_(cores) {
  CHECK(cores >= 1 && cores <= budget.cores_);
  budget_.Take(priority_, cores_);
}

CoreBudget::Lease::~Lease() { budget_.Give(priority_, cores_); }

void CoreBudget::Take(Priority priority, int cores) {
  const absl::MutexLock lock(mutex_);
  if (priority == Priority::kUrgent) {
    const int64_t ticket = next_ticket_++;
    while (serving_ != ticket || free_ < cores) urgent_turn_.Wait(&mutex_);
    ++serving_;
    if (free_ > cores) urgent_turn_.SignalAll();
  } else {
    while (serving_ != next_ticket_ || free_ < cores) {
      background_turn_.WaitWithTimeout(&mutex_, kBackgroundPatience);
    }
  }
  free_ -= cores;
}

void CoreBudget::Give(Priority priority, int cores) {
  const absl::MutexLock lock(mutex_);
  free_ += cores;
  if (serving_ != next_ticket_) {
    urgent_turn_.SignalAll();
  } else if (priority == Priority::kUrgent) {
    background_turn_.SignalAll();
  }
}

}  // namespace spar
