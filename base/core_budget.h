#ifndef SPAR_BASE_CORE_BUDGET_H_
#define SPAR_BASE_CORE_BUDGET_H_

#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace spar {

// The cores this process may use, by its CPU affinity and its cgroup's quota.
int AvailableCores();

// Shares a number of cores among more threads than that. A thread holds a lease
// for each short piece of work, and sleeps while it waits for one. Thread-safe.
class CoreBudget {
 public:
  // Background work gets a core only while no urgent work waits for it. A
  // background thread that takes its next lease at once keeps its core.
  enum class Priority : uint8_t { kBackground, kUrgent };

  class Pause;

  // It belongs to the thread that made it.
  class Lease {
   public:
    // Waits for `cores` cores, which must not be more than the budget's.
    Lease(CoreBudget& budget, Priority priority, int cores = 1);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

   private:
    friend class Pause;

    CoreBudget& budget_;
    Priority priority_;
    int cores_;
    Lease* outer_;  // The one that this thread held before.
  };

  // Lends the calling thread's cores to others, if it has a lease, while it
  // waits for a device. It then has to wait for them as for a new lease.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Lease* lease_;
  };

  explicit CoreBudget(int cores) : cores_(cores), free_(cores) {}

  int cores() const { return cores_; }

 private:
  void Take(Priority priority, int cores);
  void Give(int cores, bool wake_background);

  const int cores_;
  absl::Mutex mutex_;
  absl::CondVar urgent_turn_;
  absl::CondVar background_turn_;
  int free_ ABSL_GUARDED_BY(mutex_);
  // Urgent work is served in order of arrival, by these ticket numbers.
  int64_t next_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t serving_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace spar

#endif  // SPAR_BASE_CORE_BUDGET_H_
