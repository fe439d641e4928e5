#include "learner/monitoring/verdict.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/status_report.h"

namespace spar::learner {
namespace {

// It has four processes that train, and eight actors.
class VerdictOnARun : public testing::Test {
 protected:
  VerdictOnARun() {
    run_.set_live(true);
    run_.set_seconds(1000);
    run_.set_target_reuse(30);
    run_.set_training_processes(4);
    for (int i = 0; i < 8; ++i) run_.add_workers()->set_role(v1::ROLE_ACTOR);
  }

  std::string At(double supply) {
    run_.mutable_balance()->set_supply(supply);
    DescribeLimit({}, run_);
    return FormatLimit(run_.balance());
  }

  void AddCandidate(double seconds, v1::Verdict verdict) {
    v1::CandidateStatus& candidate = *run_.add_history();
    candidate.set_seconds(seconds);
    candidate.set_verdict(verdict);
  }

  v1::RunStatus run_;
};

TEST_F(VerdictOnARun, SaysHowManyToAddOrTakeAway) {
  EXPECT_EQ(At(2),
            "limited by training: self-play could supply 2.0 times the games "
            "that training can use; add 4 trainers, or take away 4 actors");
  EXPECT_EQ(At(0.25),
            "limited by actors: self-play supplies 25% of the games that "
            "training could use; add 24 actors, or take away 3 trainers");
  EXPECT_THAT(At(1.1), testing::HasSubstr("in balance"));
}

TEST_F(VerdictOnARun, AsksForNoTrainersBeyondTheLargestBatch) {
  EXPECT_THAT(At(100), testing::HasSubstr("add 60 trainers"));
  run_.set_training_processes(64);
  EXPECT_THAT(At(2), testing::EndsWith("too large, so take away 4 actors"));
}

TEST_F(VerdictOnARun, AsksForActorsOnlyOnceTrainingHasWaited) {
  EXPECT_THAT(At(0), testing::HasSubstr("too early"));
  run_.mutable_balance()->set_training_idle(1);
  EXPECT_THAT(At(0), testing::EndsWith("add actors"));
  run_.mutable_balance()->set_actors_idle(1);
  EXPECT_THAT(At(0), testing::StartsWith("limited by training"));
}

TEST_F(VerdictOnARun, WarnsOfAReuseFarUnderItsTarget) {
  run_.mutable_balance()->set_reuse(25);
  At(1.2);
  EXPECT_THAT(StallWarnings(run_), testing::IsEmpty());
  run_.mutable_balance()->set_reuse(1.8);
  At(17);
  EXPECT_THAT(StallWarnings(run_), testing::ElementsAre(testing::HasSubstr(
                                       "reuse of 1.8 against a target of 30")));
}

TEST_F(VerdictOnARun, BlamesTheEvaluatorsOnlyForAMatchThatIsOverdue) {
  AddCandidate(500, v1::VERDICT_PROMOTED);
  AddCandidate(990, v1::VERDICT_UNSPECIFIED);
  EXPECT_THAT(At(1), testing::StartsWith("limited by actors"));
  run_.mutable_history(0)->set_verdict(v1::VERDICT_SKIPPED);
  EXPECT_EQ(At(1),
            "limited by evaluators: no candidate has had a verdict for 8:20; "
            "add an evaluator");
}

TEST_F(VerdictOnARun, GoesByThePresentIfTheActorsHaveLeft) {
  run_.clear_workers();
  EXPECT_THAT(At(5), testing::StartsWith("limited by actors: there are none"));
}

}  // namespace
}  // namespace spar::learner
