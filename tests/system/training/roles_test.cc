#include <csignal>
#include <map>
#include <memory>
#include <numeric>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/storage/game_log.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

class SystemRoles : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(Words words) {
    words.insert(words.end(), {"--threads", "1"});
    return std::make_unique<Process>(folder_.path(), SparBinary(), words);
  }

  std::unique_ptr<Process> StartLearner() {
    return Start({"learner", "go5", "--dir", "run", "--set",
                  "gate.min_seconds=0.5", "--set", "gate.compute_share=1",
                  "--set", "gate.max_pairs=8", "--set", "gate.lease_seconds=2",
                  "--set", "training.checkpoint_seconds=0.5"});
  }

  std::unique_ptr<Process> StartActor() {
    return Start({"actor", "--learner", "@run/address", "--seed", "1",
                  "--log-acknowledgements"});
  }

  std::unique_ptr<Process> StartEvaluator() {
    return Start({"evaluator", "--learner", "@run/address"});
  }

  // Waits for `text` to come once more.
  static void AwaitAnother(Process& process, std::string_view text) {
    const size_t seen = process.errors().size();
    WaitUntil(text, [&] {
      if (!process.IsRunning()) throw std::runtime_error(process.errors());
      return process.errors().find(text, seen) != std::string::npos;
    });
  }

  // Lines read "actor ID: acknowledged up to game N".
  void NoteAcknowledgements(const Finished& actor) {
    for (const std::string_view line : absl::StrSplit(actor.errors, '\n')) {
      const std::vector<std::string_view> words =
          absl::StrSplit(line, absl::ByAnyChar(" :"), absl::SkipEmpty());
      if (words.size() != 7 || words[2] != "acknowledged") continue;
      uint64_t id = 0;
      ASSERT_TRUE(absl::SimpleHexAtoi(words[1], &id)) << line;
      ASSERT_TRUE(absl::SimpleAtoi(words[6], &acknowledged_[id])) << line;
    }
  }

  // The sequence numbers in the game log, for each actor.
  std::map<uint64_t, std::multiset<uint64_t>> StoredGames() {
    std::map<uint64_t, std::multiset<uint64_t>> stored;
    const auto log = Must(learner::GameLog::Open(
        learner::FileSystem::Real(), folder_ / "run/games",
        [](std::string_view damage) { ADD_FAILURE() << damage; }));
    Must(log->ReadBackwards(
        [&stored](int64_t /*number*/, const v1::GameRecord& game) {
          stored[game.actor()].insert(game.sequence());
          return true;
        }));
    return stored;
  }

  ScratchFolder folder_;
  std::map<uint64_t, uint64_t> acknowledged_;
};

TEST_F(SystemRoles, AnyOneCanBeKilledAndEveryAcknowledgedGameIsStoredOnce) {
  auto first = StartActor();
  AwaitLog(*first, "waiting for the learner");
  auto second = StartActor();
  auto evaluator = StartEvaluator();
  auto learner = StartLearner();
  const auto expect_progress = [&] {
    AwaitAnother(*first, "acknowledged");
    AwaitAnother(*second, "acknowledged");
    AwaitMore(folder_, "steps");
    AwaitAnother(*evaluator, "match ");
  };
  expect_progress();

  NoteAcknowledgements(first->SignalAndWait(SIGKILL));
  first = StartActor();
  expect_progress();

  evaluator->SignalAndWait(SIGKILL);
  evaluator = StartEvaluator();
  expect_progress();

  learner->SignalAndWait(SIGKILL);
  learner = StartLearner();
  AwaitLog(*learner, "listening");
  expect_progress();

  for (Process* process :
       {first.get(), second.get(), evaluator.get(), learner.get()}) {
    const Finished finished = process->SignalAndWait(SIGTERM);
    EXPECT_EQ(finished.exit_status, 0) << finished.errors;
    EXPECT_THAT(finished.errors, testing::Not(HasSubstr("dropping")));
    NoteAcknowledgements(finished);
  }
  EXPECT_EQ(RunCount(folder_, "rejected_games"), 0);

  auto stored = StoredGames();
  ASSERT_EQ(acknowledged_.size(), 3);
  for (const auto& [actor, last] : acknowledged_) {
    // The killed actor may have more, of which it did not live to hear.
    std::vector<uint64_t> each_once(std::max(last, stored[actor].size()));
    std::iota(each_once.begin(), each_once.end(), 1);
    EXPECT_THAT(stored[actor], testing::ElementsAreArray(each_once));
  }
}

TEST_F(SystemRoles, AWorkerWillNotServeTheLearnerOfAnotherRun) {
  auto learner = StartLearner();
  const auto actor = StartActor();
  AwaitLog(*actor, "acknowledged");
  learner->SignalAndWait(SIGKILL);
  std::filesystem::remove_all(folder_ / "run");
  learner = StartLearner();

  WaitUntil("the actor gives up", [&] { return !actor->IsRunning(); });
  EXPECT_EQ(actor->Wait().exit_status, 2);
  EXPECT_THAT(actor->errors(), HasSubstr("error: the learner at @run/address"));
  EXPECT_EQ(RunCount(folder_, "games"), 0);
}

TEST_F(SystemRoles, ALackOfWorkersIsAnnouncedAndSoIsItsEnd) {
  const auto learner = StartLearner();
  AwaitLog(*learner, "warning: no actors for ");
  AwaitLog(*learner, "warning: no evaluator for ");
  const auto evaluator = StartEvaluator();
  AwaitLog(*learner, "resolved: no evaluator");
  EXPECT_THAT(OutputOf(folder_, {"status", "@run/address"}),
              testing::AllOf(HasSubstr("no actors for "),
                             testing::ContainsRegex("evaluator .* heard")));
}

// A frozen learner keeps its connections open, as one behind a cut cable does.
TEST_F(SystemRoles, KeepAlivesFindASilentLearnerOutBeforeAnyDeadline) {
  const auto learner = StartLearner();
  const auto evaluator = StartEvaluator();
  WaitUntil("it joins", [&] { return RunCount(folder_, "evaluators") > 0; });
  learner->Signal(SIGSTOP);
  AwaitLog(*evaluator, "timeout");
  const size_t seen = evaluator->errors().size();
  learner->Signal(SIGCONT);
  WaitUntil("it is back", [&] {
    return evaluator->errors().find("reached", seen) != std::string::npos;
  });
}

TEST_F(SystemRoles, AWorkerThatIsWaitingForItsLearnerStopsCleanly) {
  for (const auto& worker : {StartActor(), StartEvaluator()}) {
    AwaitLog(*worker, "run/address does not exist yet");
    EXPECT_EQ(worker->SignalAndWait(SIGINT).exit_status, 0);
  }
}

}  // namespace
}  // namespace spar
