#include "base/core_budget.h"

#include <sched.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "absl/log/check.h"
#include "base/cgroup.h"

namespace spar {
namespace {

// Background work nearly always takes its core straight back, so it wakes no
// other background thread. This often, those look for a core that was left.
constexpr absl::Duration kBackgroundPatience = absl::Milliseconds(20);

thread_local CoreBudget::Lease* held_lease = nullptr;

}  // namespace

int AvailableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(cores, CgroupCoreLimit("/").value_or(cores)));
}

CoreBudget::Lease::Lease(CoreBudget& budget, Priority priority, int cores)
    : budget_(budget),
      priority_(priority),
      cores_(cores),
      outer_(std::exchange(held_lease, this)) {
  CHECK(cores >= 1 && cores <= budget.cores_);
  budget_.Take(priority_, cores_);
}

CoreBudget::Lease::~Lease() {
  held_lease = outer_;
  budget_.Give(cores_, /*wake_background=*/priority_ == Priority::kUrgent);
}

CoreBudget::Pause::Pause() : lease_(std::exchange(held_lease, nullptr)) {
  if (lease_ == nullptr) return;
  lease_->budget_.Give(lease_->cores_, /*wake_background=*/true);
}

CoreBudget::Pause::~Pause() {
  if (lease_ == nullptr) return;
  lease_->budget_.Take(lease_->priority_, lease_->cores_);
  held_lease = lease_;
}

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

void CoreBudget::Give(int cores, bool wake_background) {
  const absl::MutexLock lock(mutex_);
  free_ += cores;
  if (serving_ != next_ticket_) {
    urgent_turn_.SignalAll();
  } else if (wake_background) {
    background_turn_.SignalAll();
  }
}

}  // namespace spar
