#include "base/core_budget.h"

#include <sched.h>

#include <atomic>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "base/random.h"
#include "gtest/gtest.h"

namespace spar {
namespace {

using Priority = CoreBudget::Priority;

TEST(AvailableCores, FollowsTheAffinity) {
  std::jthread([] {
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    ASSERT_EQ(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    EXPECT_EQ(AvailableCores(), 1);
  }).join();
}

TEST(CoreBudget, NeverLendsMoreCoresThanItHas) {
  CoreBudget budget(3);
  std::atomic<int> in_use = 0;
  const auto work = [&](uint64_t seed) {
    Random random(seed);
    for (int piece = 0; piece < 100; ++piece) {
      const int cores = 1 + random.Below(3);
      const CoreBudget::Lease lease(
          budget, seed % 2 == 0 ? Priority::kUrgent : Priority::kBackground,
          cores);
      EXPECT_LE(in_use += cores, 3);
      std::this_thread::yield();
      in_use -= cores;
    }
  };
  std::vector<std::jthread> threads(6);
  for (int seed = 0; seed < 6; ++seed) threads[seed] = std::jthread(work, seed);
}

// Without the hand-over, the two would never be out of their leases at once.
TEST(CoreBudget, BusyBackgroundThreadsHandEveryCoreToUrgentWork) {
  CoreBudget budget(2);
  std::atomic<int> working = 0;
  const auto play = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const CoreBudget::Lease lease(budget, Priority::kBackground);
      ++working;
      absl::SleepFor(absl::Milliseconds(1));
      --working;
    }
  };
  const std::jthread first(play);
  const std::jthread second(play);
  for (int round = 0; round < 20; ++round) {
    while (working < 2) absl::SleepFor(absl::Microseconds(100));
    const CoreBudget::Lease lease(budget, Priority::kUrgent, 2);
    EXPECT_EQ(working, 0);
  }
}

TEST(CoreBudget, ACoreThatBackgroundWorkLeavesGoesToOtherBackgroundWork) {
  CoreBudget budget(1);
  absl::Notification granted;
  std::jthread waiter;
  {
    const CoreBudget::Lease held(budget, Priority::kBackground);
    waiter = std::jthread([&] {
      const CoreBudget::Lease lease(budget, Priority::kBackground);
      granted.Notify();
    });
    EXPECT_FALSE(
        granted.WaitForNotificationWithTimeout(absl::Milliseconds(50)));
  }
  EXPECT_TRUE(granted.WaitForNotificationWithTimeout(absl::Minutes(1)));
}

}  // namespace
}  // namespace spar
