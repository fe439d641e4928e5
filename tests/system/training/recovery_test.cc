#include <csignal>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/time/clock.h"
#include "base/core_budget.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

class SystemRecovery : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(const Words& words) {
    return std::make_unique<Process>(folder_.path(), SparBinary(), words);
  }

  std::unique_ptr<Process> StartLearner() {
    auto learner = Start({"learner", "go5", "--dir", "run", "--threads", "1"});
    AwaitLog(*learner, "listening on");
    return learner;
  }

  ScratchFolder folder_;
};

// Each learner then locks a file of its own, as on nodes whose locks are local.
TEST_F(SystemRecovery, ASecondLearnerIsKeptOutWithoutTheFileSystemsLock) {
  const auto first = StartLearner();
  std::filesystem::remove(folder_ / "run/lock");
  const Finished second =
      Spar(folder_, {"learner", "go5", "--dir", "run", "--until-games", "1"});
  EXPECT_EQ(second.exit_status, 2);
  EXPECT_THAT(second.errors, testing::HasSubstr("in use by a running learner"));
  first->SignalAndWait(SIGKILL);
  EXPECT_THAT(StartLearner()->errors(),
              testing::Not(testing::HasSubstr("waiting for up to")));
}

TEST_F(SystemRecovery, ALearnerThatHasLostItsLeaseEndsWithoutWriting) {
  const auto learner = StartLearner();
  const Path checkpoint = folder_ / "run/checkpoint/state";
  WaitUntil("there is a checkpoint",
            [&] { return std::filesystem::exists(checkpoint); });
  const auto written = std::filesystem::last_write_time(checkpoint);
  for (const auto& file :
       std::filesystem::directory_iterator(folder_ / "run")) {
    if (file.path().filename().string().starts_with("lock."))
      std::filesystem::remove(file.path());
  }
  const Finished finished = learner->Wait();
  EXPECT_EQ(finished.exit_status, 1);
  EXPECT_THAT(finished.errors,
              testing::HasSubstr("another learner may have the run"));
  EXPECT_EQ(std::filesystem::last_write_time(checkpoint), written);
}

TEST_F(SystemRecovery, AStoppedActorWaitsForALearnerThatIsRestarting) {
  auto learner = StartLearner();
  const auto actor =
      Start({"actor", "--learner", "@run/address", "--threads", "1",
             "--outbox-megabytes", "1", "--log-acknowledgements"});
  AwaitLog(*actor, "acknowledged");
  learner->SignalAndWait(SIGKILL);
  const int64_t games = RunCount(folder_, "games");
  AwaitLog(*actor, "the outbox is full");
  actor->Signal(SIGTERM);
  AwaitLog(*actor, "waiting for up to 25s");
  absl::SleepFor(absl::Seconds(4));
  learner = StartLearner();
  EXPECT_THAT(actor->Wait().errors,
              testing::Not(testing::HasSubstr("dropping")));
  EXPECT_GT(RunCount(folder_, "games"), games + 100);
}

TEST_F(SystemRecovery, ARoleTakesNoMoreThreadsThanThereAreCores) {
  const Finished finished =
      Spar(folder_, {"train", "go5", "--dir", "run", "--threads", "1024",
                     "--until-games", "1", "--set", "gate.final_seconds=0"});
  EXPECT_THAT(finished.errors, testing::HasSubstr(absl::StrCat(
                                   " on ", AvailableCores(), " core")));
}

TEST_F(SystemRecovery, SettingsThatBlowTheWeightsUpDoNotEndTheRun) {
  const auto train =
      Start({"train", "go5", "--dir", "run", "--set",
             "training={learning_rate: 1 weight_decay: 10 publish_steps: 1}"});
  AwaitLog(*train, "of the learning rate");
  WaitUntil("it trains on", [&] {
    return RunCount(folder_, "steps") > 300 || !train->IsRunning();
  });
  const Finished finished = train->SignalAndWait(SIGTERM);
  EXPECT_EQ(finished.exit_status, 0) << finished.errors;
}

}  // namespace
}  // namespace spar
