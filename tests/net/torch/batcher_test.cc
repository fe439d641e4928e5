#include "net/torch/batcher.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <functional>
#include <numeric>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "tests/support/status.h"

namespace spar {
namespace {

constexpr Encoding kBoard{.height = 1,
                          .width = 2,
                          .planes = 32,
                          .globals = 1,
                          .policy_planes = 1,
                          .outcomes = 1};

using OnRun = std::function<absl::Status(int count)>;

// Gives each position's points as its policy, and its global as its outcome.
class EchoLane final : public Lane {
 public:
  EchoLane(int capacity, OnRun on_run)
      : on_run_(std::move(on_run)),
        points_(2 * capacity),
        globals_(capacity),
        policy_(2 * capacity),
        outcomes_(capacity),
        room_{capacity, points_, globals_, {policy_, outcomes_, {}, {}}} {}

  Room room() const override { return room_; }

  absl::Status Run(int count) override {
    std::copy_n(points_.begin(), 2 * count, policy_.begin());
    std::copy_n(globals_.begin(), count, outcomes_.begin());
    return on_run_(count);
  }

 private:
  OnRun on_run_;
  std::vector<PointBits> points_;
  std::vector<float> globals_;
  std::vector<float> policy_;
  std::vector<float> outcomes_;
  Room room_;
};

Batcher EchoBatcher(int capacity, const OnRun& on_run) {
  return {kBoard,
          {std::make_unique<EchoLane>(capacity, on_run),
           std::make_unique<EchoLane>(capacity, on_run)}};
}

// Evaluates positions numbered from `first`, and checks that they come back.
absl::Status Echo(Batcher& batcher, int first, int count) {
  std::vector<PointBits> points(2 * count);
  std::vector<float> globals(count);
  std::iota(points.begin(), points.end(), 2 * first);
  std::iota(globals.begin(), globals.end(), first);
  std::vector<float> policy(2 * count);
  std::vector<float> outcomes(count);
  absl::Status status =
      batcher.Evaluate({count, points, globals}, {policy, outcomes, {}, {}});
  if (status.ok() &&
      !(outcomes == globals && std::ranges::equal(policy, points)))
    return absl::DataLossError("another thread's results");
  return status;
}

TEST(Batcher, EveryThreadGetsItsOwnResults) {
  EXPECT_TRUE(rc::check([] {
    const int capacity = *rc::gen::inRange(1, 40);
    const auto sizes =
        *rc::gen::container<std::vector<int>>(6, rc::gen::inRange(0, 50));
    Batcher batcher = EchoBatcher(capacity, [](int) {
      std::this_thread::yield();
      return absl::OkStatus();
    });
    std::vector<absl::Status> results(sizes.size());
    {
      std::vector<std::jthread> threads;
      threads.reserve(sizes.size());
      for (int i = 0; i < std::ssize(sizes); ++i) {
        threads.emplace_back([&, i] {
          for (int round = 0; round < 3; ++round)
            results[i].Update(
                Echo(batcher, (i * 1000) + (round * 100), sizes[i]));
        });
      }
    }
    for (const absl::Status& result : results) RC_ASSERT(result.ok());
  }));
}

TEST(Batcher, ALoneThreadWaitsForNobodyAndALargeBatchIsSplit) {
  std::vector<int> runs;
  Batcher batcher = EchoBatcher(8, [&](int count) {
    runs.push_back(count);
    return absl::OkStatus();
  });
  Must(Echo(batcher, 0, 19));
  EXPECT_THAT(runs, testing::ElementsAre(8, 8, 3));
}

// The device is busy with a batch of 10 until the test lets it go.
class BusyBatcher : public testing::Test {
 protected:
  BusyBatcher() { started.WaitForNotification(); }
  ~BusyBatcher() override {
    if (!released.HasBeenNotified()) released.Notify();
  }

  absl::Notification started;
  absl::Notification released;
  std::vector<int> later_runs;
  absl::Status later_status;
  Batcher batcher = EchoBatcher(64, [this](int count) {
    if (started.HasBeenNotified()) {
      later_runs.push_back(count);
      return later_status;
    }
    started.Notify();
    released.WaitForNotification();
    return absl::OkStatus();
  });
  std::jthread first{[this] { EXPECT_TRUE(Echo(batcher, 0, 10).ok()); }};
};

TEST_F(BusyBatcher, SmallRequestsMergeIntoOneBatchAndShareItsError) {
  later_status = absl::InternalError("out of memory");
  std::vector<std::jthread> threads;
  for (const int count : {1, 2, 3}) {
    threads.emplace_back([this, count] {
      EXPECT_EQ(ErrorOf(Echo(batcher, 100 * count, count)), "out of memory");
    });
  }
  while (batcher.waiting() < 6) std::this_thread::yield();
  released.Notify();
  threads.clear();
  EXPECT_THAT(later_runs, testing::ElementsAre(6));

  later_status = absl::OkStatus();
  Must(Echo(batcher, 0, 5));
}

TEST_F(BusyBatcher, ABatchAsLargeAsTheRunningOneStartsInTheOtherLane) {
  Must(Echo(batcher, 100, 10));
  EXPECT_THAT(later_runs, testing::ElementsAre(10));
}

}  // namespace
}  // namespace spar
