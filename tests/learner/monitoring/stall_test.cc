#include "learner/monitoring/stall.h"

#include <optional>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/status_report.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

// A healthy run of 1000 seconds, whose last promotion was at 100.
class LongSpell : public testing::Test {
 protected:
  LongSpell() {
    candidates_.push_back({.number = 1,
                           .stored_at = {.seconds = 100},
                           .verdict = v1::VERDICT_PROMOTED});
    for (int seconds = 100; seconds <= 1000; seconds += 300) {
      status_.set_seconds(seconds);
      status_.set_games(seconds);
      status_.set_steps(seconds);
      status_.set_learning_rate(0.01);
      status_.mutable_losses()->set_policy(2);
      Must(database_->AddMetrics(status_));
    }
  }

  void Close(const rating::PairCounts& pairs,
             v1::Verdict verdict = v1::VERDICT_REJECTED) {
    candidates_.push_back({.number = std::ssize(candidates_),
                           .stored_at = {},
                           .pairs = pairs,
                           .verdict = verdict});
  }

  v1::Stall Stall(std::optional<bool> has_evaluator = true) {
    v1::RunStatus status = status_;
    Must(DescribeStall(gate_, candidates_, has_evaluator, *database_, status));
    return status.stall();
  }

  std::unique_ptr<RunDatabase> database_ = Must(RunDatabase::Create());
  v1::GateConfig gate_;
  std::vector<Candidate> candidates_ = {Candidate()};
  v1::RunStatus status_;
};

TEST_F(LongSpell, IsOneThatOutlastsTheConfigsPatience) {
  EXPECT_EQ(Stall().seconds(), 900);
  gate_.set_stall_seconds(901);
  EXPECT_EQ(Stall().cause(), v1::Stall::CAUSE_UNSPECIFIED);
}

TEST_F(LongSpell, IsBlamedOnTheEarliestStageThatHasFailed) {
  EXPECT_EQ(Stall(false).cause(), v1::Stall::NO_EVALUATOR);
  status_.mutable_losses()->set_policy(3.5);
  EXPECT_EQ(Stall(false).cause(), v1::Stall::TRAINING_DIVERGED);
  EXPECT_THAT(Stall().explanation(), testing::HasSubstr("2.00 to 3.50"));
  status_.set_steps(700);
  EXPECT_EQ(Stall(false).cause(), v1::Stall::TRAINING_STALLED);
  status_.set_games(700);
  EXPECT_EQ(Stall(false).cause(), v1::Stall::NO_GAMES);
}

TEST_F(LongSpell, IsWordedAfterWhatTheRunLacks) {
  status_.set_learning_rate(0);
  *status_.mutable_stall() = Stall();
  v1::Stall& shortage = *status_.add_holdups();
  shortage.set_cause(v1::Stall::NO_ACTORS);
  shortage.set_seconds(65);
  shortage.set_explanation("start one");
  EXPECT_THAT(
      StallWarnings(status_),
      testing::ElementsAre("no actors for 1:05: start one",
                           "no promotion for 15:00: the learning rate is 0"));
}

TEST_F(LongSpell, TheFilesAloneShowThatNoEvaluatorPlayed) {
  Close({1, 0, 1, 0, 0});
  Close({}, v1::VERDICT_SKIPPED);
  EXPECT_EQ(Stall(std::nullopt).cause(), v1::Stall::TOO_FEW_GAMES);
  Close({}, v1::VERDICT_UNSPECIFIED);
  EXPECT_EQ(Stall(std::nullopt).cause(), v1::Stall::NO_EVALUATOR);
}

TEST_F(LongSpell, CandidatesAreCalledWeakerOnlyOnEnoughGames) {
  Close({5, 0, 8, 0, 3});
  EXPECT_EQ(Stall().cause(), v1::Stall::TOO_FEW_GAMES);
  for (int i = 0; i < 10; ++i) Close({5, 0, 8, 0, 3});
  EXPECT_EQ(Stall().cause(), v1::Stall::WEAKER_CANDIDATES);
}

TEST_F(LongSpell, EqualCandidatesAreTheCauseWhereOnlyBetterOnesPass) {
  gate_.set_rule(v1::GateConfig::BETTER);
  for (int i = 0; i < 5; ++i) Close({16, 0, 32, 0, 16});
  EXPECT_EQ(Stall().cause(), v1::Stall::EQUAL_CANDIDATES);
}

}  // namespace
}  // namespace spar::learner
