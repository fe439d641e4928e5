#include "net/backends/torch/batcher.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <deque>
#include <functional>
#include <numeric>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "net/backends/torch/packed_tensors.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

constexpr Encoding kEchoBoard{.height = 1,
                              .width = 2,
                              .planes = 32,
                              .globals = 1,
                              .policy_planes = 1,
                              .outcomes = 1};

using OnRun = std::function<absl::Status(int count)>;

// Gives each position's points as its policy, and its global as its outcome.
class EchoLane final : public Lane {
 public:
  explicit EchoLane(OnRun on_run) : on_run_(std::move(on_run)) {}

  absl::Status Run(const DeviceWeights& /*weights*/,
                   std::span<const Request> requests) override {
    int count = 0;
    for (const auto& [inputs, outputs] : requests) {
      std::ranges::copy(inputs.points, outputs.policy.begin());
      std::ranges::copy(inputs.globals, outputs.outcomes.begin());
      count += inputs.count;
    }
    return on_run_(count);
  }

 private:
  OnRun on_run_;
};

Batcher EchoBatcher(int lane_count, int capacity, const OnRun& on_run) {
  std::vector<std::unique_ptr<Lane>> lanes(lane_count);
  for (auto& lane : lanes) lane = std::make_unique<EchoLane>(on_run);
  return {kEchoBoard, capacity, std::move(lanes)};
}

DeviceWeights SomeWeights() {
  return std::make_shared<PackedTensors>(TorchTensors{}, at::Device(at::kCPU));
}

// Submits positions numbered from `first`.
class Echo {
 public:
  Echo(Batcher& batcher, const DeviceWeights& weights, int first, int count)
      : batcher_(batcher),
        points_(2 * count),
        globals_(count),
        policy_(2 * count),
        outcomes_(count) {
    std::iota(points_.begin(), points_.end(), 2 * first);
    std::iota(globals_.begin(), globals_.end(), first);
    batcher.Submit(weights,
                   {{count, points_, globals_}, {policy_, outcomes_, {}, {}}},
                   ticket_);
  }

  // Checks that they come back.
  absl::Status Await() {
    SPAR_RETURN_IF_ERROR(batcher_.Await(ticket_));
    if (outcomes_ == globals_ && std::ranges::equal(policy_, points_))
      return absl::OkStatus();
    return absl::DataLossError("another thread's results");
  }

 private:
  Batcher& batcher_;
  Batcher::Ticket ticket_;
  std::vector<PointBits> points_;
  std::vector<float> globals_;
  std::vector<float> policy_;
  std::vector<float> outcomes_;
};

TEST(Batcher, EveryThreadGetsItsOwnResultsInBatchesThatFit) {
  const std::array weights = {SomeWeights(), SomeWeights()};
  EXPECT_TRUE(rc::check([&] {
    const int capacity = *rc::gen::inRange(1, 40);
    const auto sizes =
        *rc::gen::container<std::vector<int>>(6, rc::gen::inRange(0, 50));
    Batcher batcher = EchoBatcher(2, capacity, [capacity](int count) {
      std::this_thread::yield();
      return count <= capacity ? absl::OkStatus() : absl::InternalError("full");
    });
    std::vector<absl::Status> results(sizes.size());
    {
      std::vector<std::jthread> threads;
      threads.reserve(sizes.size());
      for (int i = 0; i < std::ssize(sizes); ++i) {
        threads.emplace_back([&, i] {
          for (int round = 0; round < 3; ++round) {
            const int first = (i * 1000) + (round * 100);
            results[i].Update(
                Echo(batcher, weights[i % 2], first, sizes[i]).Await());
          }
        });
      }
    }
    for (const absl::Status& result : results) RC_ASSERT(result.ok());
  }));
}

// Its one lane is busy with a first batch until the test lets it go.
class BusyBatcher : public testing::Test {
 protected:
  BusyBatcher() {
    echoes.emplace_back(batcher, one, 0, 1);
    started.WaitForNotification();
  }

  // Of the last request.
  absl::Status ReleaseAndAwait() {
    released.Notify();
    absl::Status status;
    for (Echo& echo : echoes) status = echo.Await();
    return status;
  }

  DeviceWeights one = SomeWeights();
  DeviceWeights other = SomeWeights();
  absl::Notification started;
  absl::Notification released;
  absl::Status first_status;
  std::vector<int> later_runs;
  std::deque<Echo> echoes;
  Batcher batcher = EchoBatcher(1, 8, [this](int count) {
    if (started.HasBeenNotified()) {
      later_runs.push_back(count);
      return absl::OkStatus();
    }
    started.Notify();
    released.WaitForNotification();
    return first_status;
  });
};

TEST_F(BusyBatcher, WaitingRequestsMergeIfTheyHaveTheSameWeights) {
  echoes.emplace_back(batcher, one, 100, 1);
  echoes.emplace_back(batcher, other, 200, 2);
  echoes.emplace_back(batcher, one, 300, 4);
  echoes.emplace_back(batcher, other, 400, 1);
  Must(ReleaseAndAwait());
  EXPECT_THAT(later_runs, testing::ElementsAre(5, 3));
}

TEST_F(BusyBatcher, ALargeRequestIsSplit) {
  echoes.emplace_back(batcher, one, 100, 19);
  Must(ReleaseAndAwait());
  EXPECT_THAT(later_runs, testing::ElementsAre(8, 8, 3));
}

TEST_F(BusyBatcher, AfterAFailureNothingRunsAndEverybodyHearsOfIt) {
  first_status = absl::InternalError("out of memory");
  echoes.emplace_back(batcher, other, 100, 3);
  EXPECT_EQ(ErrorOf(ReleaseAndAwait()), "out of memory");
  EXPECT_THAT(later_runs, testing::IsEmpty());
}

}  // namespace
}  // namespace spar::net
