#include "learner/gating/gate.h"

#include <cmath>
#include <optional>
#include <vector>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/storage/run_lock.h"
#include "net/model/model_file.h"
#include "tests/learner/open_database.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class GateTest : public testing::Test {
 protected:
  GateTest() {
    config_.set_max_pairs(4);
    config_.set_visits(10);
    config_.set_lease_seconds(30);
    config_.set_min_seconds(5);
    config_.set_compute_share(0.1);
    Reopen();
    Nominate(1);
  }

  SharedModel ModelAt(int steps) {
    Random random(steps);
    const net::Model model =
        net::NewModel("go3", Must(MakeGame("go3"))->encoding(),
                      {.blocks = 1, .channels = 16}, random);
    return model_cache_.Add(net::SerializeModel(model), steps);
  }

  void Reopen() {
    gate_.reset();
    database_.reset();
    database_ = OpenDatabaseIn(folder_);
    gate_ = Must(
        Gate::Open(config_, folder_, *database_, model_cache_, ModelAt(0)));
  }

  void Nominate(int steps, double now = 0) {
    Must(gate_->Nominate(ModelAt(steps), {.seconds = now, .steps = steps}, 7));
    match_ = gate_->Lease({}, now).match().id();
  }

  std::vector<uint32_t> Lease(uint64_t worker, int count, double now = 0) {
    v1::LeasePairsRequest request;
    request.mutable_caller()->set_worker_id(worker);
    request.set_max_pairs(count);
    const v1::LeasePairsReply reply = gate_->Lease(request, now);
    return {reply.pairs().begin(), reply.pairs().end()};
  }

  // Both games of each pair have `result`. Worker 1 reports them.
  absl::StatusOr<v1::MatchTotals> Report(const std::vector<uint32_t>& pairs,
                                         int result, double now = 0) {
    v1::ReportPairsRequest request;
    request.mutable_caller()->set_worker_id(1);
    request.set_match_id(match_);
    for (const uint32_t pair : pairs) {
      v1::PairResult& added = *request.add_results();
      added.set_pair(pair);
      added.set_as_first(result);
      added.set_as_second(result);
      added.set_moves(25);
      added.set_fingerprint(fingerprint_);
      if (points_) added.set_points(*points_);
    }
    return gate_->Report(request, now);
  }

  bool Decide(v1::Verdict verdict) {
    v1::SendVerdictRequest request;
    request.set_match_id(match_);
    request.set_verdict(verdict);
    return Must(gate_->Decide(request)).accepted();
  }

  bool BestIs(int steps) {
    const SharedModel model = ModelAt(steps);
    return Must(ReadFile(folder_.best(), net::kMaxModelBytes)) ==
               model->bytes &&
           gate_->best()->info.id() == model->info.id();
  }

  v1::RunStatus Status() {
    v1::RunStatus status;
    gate_->Describe(status);
    return status;
  }

  ScratchFolder scratch_;
  RunFolder folder_{scratch_.path()};
  std::unique_ptr<RunLock> lock_ = Must(RunLock::Take(folder_));
  std::optional<double> points_;  // Of each pair reported.
  uint64_t fingerprint_ = 0;      // Likewise.
  v1::GateConfig config_;
  ModelCache model_cache_;
  std::unique_ptr<RunDatabase> database_;
  std::unique_ptr<Gate> gate_;
  int64_t match_ = 0;
};

TEST_F(GateTest, APairHasOneHolderUntilItsLeaseExpires) {
  EXPECT_THAT(Lease(1, 2), ElementsAre(0, 1));
  EXPECT_THAT(Lease(2, 9), ElementsAre(2, 3));
  EXPECT_THAT(Lease(3, 9, /*now=*/29), IsEmpty());
  Must(Report({}, 0, /*now=*/29));
  EXPECT_THAT(Lease(3, 9, /*now=*/31), ElementsAre(2, 3));
  EXPECT_THAT(Lease(4, 9, /*now=*/60), ElementsAre(0, 1));
  Must(Report({0}, 0, /*now=*/62));
  EXPECT_EQ(gate_->round_seconds(), 62);
}

TEST_F(GateTest, APairCountsOnceEvenAfterARestart) {
  EXPECT_THAT(Must(Report({0, 0, 99}, 1)).pairs(), ElementsAre(0, 0, 0, 0, 1));
  Reopen();
  EXPECT_THAT(Must(Report({0, 2}, -1)).pairs(), ElementsAre(1, 0, 0, 0, 1));
  EXPECT_THAT(Lease(1, 9), ElementsAre(1, 3));
  EXPECT_TRUE(absl::IsInvalidArgument(Report({1}, 2).status()));
}

TEST_F(GateTest, RepeatsAreNoEvidenceButUseUpTheMatch) {
  fingerprint_ = ~uint64_t{0};
  EXPECT_THAT(Must(Report({0, 1}, 1)).pairs(), ElementsAre(0, 0, 0, 0, 1));
  Reopen();
  EXPECT_THAT(Must(Report({2}, 1)).pairs(), ElementsAre(0, 0, 0, 0, 1));
  EXPECT_FALSE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_THAT(Lease(1, 9), ElementsAre(3));
  EXPECT_FALSE(Must(Report({3}, 1)).open());
  EXPECT_TRUE(BestIs(1));

  Nominate(2);
  EXPECT_THAT(Must(Report({0}, -1)).pairs(), ElementsAre(1, 0, 0, 0, 0));
  Reopen();
  EXPECT_EQ(Status().history(0).match_games(), 2);
}

TEST_F(GateTest, AMatchThatOnlyRepeatsIsGivenUp) {
  config_.set_max_pairs(1000);
  Reopen();
  fingerprint_ = 1;
  for (uint32_t pair = 0; pair < 100; ++pair)
    ASSERT_TRUE(Must(Report({pair}, -1)).open());
  EXPECT_FALSE(Must(Report({100}, -1)).open());
  EXPECT_TRUE(BestIs(0));
}

TEST_F(GateTest, OnlyAVerdictThatTheTotalsBearOutIsAccepted) {
  EXPECT_FALSE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_FALSE(Decide(v1::VERDICT_UNSPECIFIED));
  Must(Report({0, 1, 2}, 1));
  EXPECT_THAT(Lease(1, 9), IsEmpty());
  EXPECT_FALSE(Decide(v1::VERDICT_REJECTED));
  EXPECT_TRUE(BestIs(0));
  EXPECT_TRUE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_TRUE(BestIs(1));
  EXPECT_FALSE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_FALSE(Must(Report({3}, 1)).open());
}

TEST_F(GateTest, VerdictsAndTheBestFileSurviveARestart) {
  Must(Report({0, 1, 2}, 1));
  Must(Report({3}, -1));
  ASSERT_TRUE(Decide(v1::VERDICT_PROMOTED));
  Nominate(2);
  Must(Report({0, 1, 2, 3}, -1));
  ASSERT_TRUE(Decide(v1::VERDICT_REJECTED));
  const v1::RunStatus before = Status();
  std::filesystem::remove(folder_.best());
  Reopen();
  EXPECT_TRUE(BestIs(1));
  EXPECT_EQ(Status().SerializeAsString(), before.SerializeAsString());
  EXPECT_EQ(before.candidates(), 2);
  EXPECT_EQ(before.promotions(), 1);
}

TEST_F(GateTest, TheNextCandidateWaitsForTimeAndForTheGatesShare) {
  Must(Report({0, 1, 2, 3}, 1));  // 100 moves at 10 visits.
  EXPECT_FALSE(gate_->WantsCandidate(/*now=*/6, /*evaluations=*/1e9));
  ASSERT_TRUE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_FALSE(gate_->WantsCandidate(4, 1e9));
  EXPECT_FALSE(gate_->WantsCandidate(6, 8900));
  EXPECT_TRUE(gate_->WantsCandidate(6, 9100));
}

TEST_F(GateTest, WithNoEvaluatorAStaleCandidateIsSkipped) {
  Lease(1, 1, /*now=*/20);
  EXPECT_FALSE(gate_->WantsCandidate(49, 0));
  EXPECT_TRUE(gate_->WantsCandidate(51, 0));
  Nominate(2, /*now=*/51);
  EXPECT_EQ(Status().history(0).verdict(), v1::VERDICT_SKIPPED);
  EXPECT_TRUE(BestIs(0));
}

TEST_F(GateTest, AMatchCutShortGoesByItsScoreButNeedsAGame) {
  Must(gate_->Adjudicate());
  EXPECT_TRUE(Must(Report({0}, 1)).open());
  Must(gate_->Adjudicate());
  EXPECT_TRUE(BestIs(1));
  Nominate(2);
  Must(Report({0}, -1));
  Must(gate_->Adjudicate());
  EXPECT_EQ(Status().history(1).verdict(), v1::VERDICT_REJECTED);
}

TEST_F(GateTest, FinalWeightsThatTrailALittleArePromoted) {
  Must(gate_->MarkFinal());
  Must(Report({0}, -1));
  Must(Report({1, 2}, 0));
  EXPECT_FALSE(Must(Report({3}, 0)).open());
  EXPECT_TRUE(BestIs(1));
}

TEST_F(GateTest, UnderBetterAnEvenMatchIsRejectedWhateverEvaluatorsSay) {
  config_.set_rule(v1::GateConfig::BETTER);
  Reopen();
  EXPECT_EQ(gate_->Lease({}, 0).match().gate().elo0(), 0);
  EXPECT_EQ(gate_->Lease({}, 0).match().gate().elo1(), 40);
  Must(Report({0, 1}, 1));
  EXPECT_FALSE(Decide(v1::VERDICT_PROMOTED));
  EXPECT_THAT(Lease(1, 9), ElementsAre(2, 3));
  EXPECT_FALSE(Must(Report({2, 3}, -1)).open());
  EXPECT_TRUE(BestIs(0));
}

TEST_F(GateTest, SwitchedOffItPromotesTheOpenMatchAndEveryLaterCandidate) {
  config_.set_rule(v1::GateConfig::OFF);
  Reopen();
  EXPECT_TRUE(BestIs(1));
  Nominate(2, /*now=*/1000);
  EXPECT_TRUE(BestIs(2));
  EXPECT_FALSE(gate_->WantsCandidate(1009, 0));
  EXPECT_TRUE(gate_->WantsCandidate(1011, 0));
}

TEST_F(GateTest, PointsDecideWhereThereAreAnyAndSurviveARestart) {
  points_ = std::nan("");
  EXPECT_THAT(ErrorOf(Report({0}, -1)), testing::HasSubstr("nan points"));
  points_ = 0.25;
  Must(Report({0, 1}, -1));
  Reopen();
  EXPECT_EQ(Must(Report({2, 3}, -1)).points().sum(), 1);
  EXPECT_FALSE(Decide(v1::VERDICT_REJECTED));
  EXPECT_TRUE(Decide(v1::VERDICT_PROMOTED));
}

TEST_F(GateTest, AVerdictIsStillToldOnceTheNextMatchIsOpen) {
  EXPECT_THAT(gate_->DecidedAfter(0), testing::IsEmpty());
  Nominate(2);
  EXPECT_THAT(gate_->DecidedAfter(0),
              testing::ElementsAre(testing::Field(&Candidate::number, 1)));
  EXPECT_THAT(gate_->DecidedAfter(1), testing::IsEmpty());
}

}  // namespace
}  // namespace spar::learner
