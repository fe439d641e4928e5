#include "learner/service/worker_registry.h"

#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/stall.h"

namespace spar::learner {
namespace {

class WorkerRegistryTest : public testing::Test {
 protected:
  // A worker's ID is its role.
  void RecordCall(v1::Role role, double now) {
    v1::Caller caller;
    caller.set_worker_id(role);
    caller.set_role(role);
    caller.set_name("node\x1b[2J");
    registry_.RecordCall(caller, now);
  }

  v1::RunStatus At(double now) {
    v1::RunStatus status;
    status.set_seconds(now);
    status.set_steps(steps_);
    status.set_trained(trained_);
    registry_.Describe(now, status);
    shortages_.Describe(config_, /*may_step=*/false, status);
    return status;
  }

  std::vector<v1::Stall::Cause> CausesAt(double now) {
    std::vector<v1::Stall::Cause> causes;
    const v1::RunStatus status = At(now);
    for (const v1::Stall& each : status.holdups())
      causes.push_back(each.cause());
    return causes;
  }

  WorkerRegistry registry_;
  ShortageDetector shortages_;
  v1::Config config_;
  bool trained_ = false;
  int64_t steps_ = 0;
};

TEST_F(WorkerRegistryTest, ARateIsRightFromTheStartAndFollowsAChange) {
  RecordCall(v1::ROLE_ACTOR, 1000);
  for (int second = 1; second <= 300; ++second) {
    const int games = second <= 100 ? 2 : 10;
    RecordCall(v1::ROLE_ACTOR, 1000 + second);
    registry_.RecordWork(v1::ROLE_ACTOR, {games, 80 * games}, 1000 + second);
    if (second != 5 && second != 100 && second != 300) continue;
    const v1::WorkerStatus worker = At(1000 + second).workers(0);
    EXPECT_NEAR(worker.games_per_second(), games, 0.03 * games);
    EXPECT_NEAR(worker.positions_per_second(), 80 * games, 2.4 * games);
  }
  EXPECT_EQ(At(1300).workers(0).games(), 2200);
}

TEST_F(WorkerRegistryTest, ASilentWorkerIsAbsentAndThenForgotten) {
  RecordCall(v1::ROLE_ACTOR, 0);
  EXPECT_EQ(At(15).workers(0).name(), "node?[2J");
  EXPECT_FALSE(registry_.HasAny(v1::ROLE_ACTOR, 16));
  EXPECT_EQ(At(16).workers_size(), 0);
  EXPECT_EQ(At(600).absent_workers(0).silent_seconds(), 600);
  EXPECT_EQ(At(601).absent_workers_size(), 0);
  EXPECT_EQ(At(700).holdups(0).seconds(), 700 - 15);
}

TEST_F(WorkerRegistryTest, EachLackIsReportedUntilItIsMet) {
  using testing::ElementsAre;
  EXPECT_THAT(CausesAt(5000), ElementsAre());
  EXPECT_THAT(CausesAt(5016),
              ElementsAre(v1::Stall::NO_ACTORS, v1::Stall::NO_EVALUATOR));
  RecordCall(v1::ROLE_ACTOR, 5030);
  RecordCall(v1::ROLE_EVALUATOR, 5030);
  EXPECT_THAT(CausesAt(5031), ElementsAre(v1::Stall::WAITING_FOR_DATA));
  EXPECT_EQ(At(5031).holdups(0).explanation(),
            "training starts at 2000 positions, and has 0");
  ++steps_;
  EXPECT_THAT(CausesAt(5032), ElementsAre());
}

TEST_F(WorkerRegistryTest, WhatARunHasNoUseForIsNoLack) {
  config_.mutable_gate()->set_rule(v1::GateConfig::OFF);
  trained_ = true;
  At(0);
  EXPECT_THAT(CausesAt(100), testing::IsEmpty());
}

TEST_F(WorkerRegistryTest, OtherProcessesAreChargedOnceForWhatTheyUse) {
  const auto call = [this](uint64_t process, double cores, double gpu) {
    v1::Caller caller;
    caller.set_worker_id(process);
    caller.set_process_id(process);
    caller.set_core_seconds(cores);
    caller.set_gpu_seconds(gpu);
    registry_.RecordCall(caller, 0);
  };
  // What came before its first call was another learner's to count.
  for (const double seconds : {100.0, 104.0, 103.0, HUGE_VAL, 107.0}) {
    call(1, seconds, 2 * seconds);
    call(2, seconds, 0);
    call(ProcessId(), seconds, seconds);
  }
  EXPECT_EQ(registry_.usage().core_seconds, 14);
  EXPECT_EQ(registry_.usage().gpu_seconds, 14);
}

}  // namespace
}  // namespace spar::learner
