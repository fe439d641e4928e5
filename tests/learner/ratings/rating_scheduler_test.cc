#include "learner/ratings/rating_scheduler.h"

#include <cmath>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/storage/run_lock.h"
#include "tests/learner/open_database.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"
#include "tests/support/tiny_model.h"

namespace spar::learner {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A run with one promoted candidate and the anchor "gnugo".
class RatingSchedulerTest : public testing::Test {
 protected:
  RatingSchedulerTest() {
    config_.mutable_gate()->set_rule(v1::GateConfig::OFF);
    config_.mutable_rating()->add_anchors("gnugo");
    Reopen();
    Nominate(1);
  }

  void Reopen() {
    rating_scheduler_.reset();
    gate_ = Must(Gate::Open(config_.gate(), folder_, *database_, model_cache_,
                            model_cache_.Add(TinyModelFile("go3", 0), 0)));
    rating_scheduler_ = std::make_unique<RatingScheduler>(
        config_, folder_, *database_, model_cache_, *gate_,
        Must(database_->Bouts(config_.gate().visits())),
        [this](std::string_view line) { notices_.emplace_back(line); });
  }

  void Nominate(int steps) {
    Must(gate_->Nominate(model_cache_.Add(TinyModelFile("go3", steps), steps),
                         {.steps = steps}, 7));
  }

  v1::Bout Lease(double now = 0) {
    return rating_scheduler_->Lease(caller_, now).bout();
  }

  // The player wins three games in four.
  v1::ReportBoutRequest ReportOn(const v1::Bout& bout) const {
    v1::ReportBoutRequest report;
    *report.mutable_caller() = caller_;
    report.set_bout_id(bout.id());
    for (uint32_t pair = 0; pair < bout.pairs(); ++pair) {
      v1::PairResult& result = *report.add_results();
      result.set_as_first(1);
      result.set_as_second(pair % 2 == 0 ? 1 : -1);
    }
    return report;
  }

  // Becomes a new evaluator, to which "gnugo" is this player.
  void Join(uint64_t player) {
    caller_.set_worker_id(caller_.worker_id() + 1);
    caller_.clear_anchors();
    caller_.clear_anchor_players();
    caller_.add_anchors("gnugo");
    caller_.add_anchor_players(player);
  }

  v1::Bout PlayUntilTheAnchorIsDue() {
    v1::Bout bout = Lease();
    for (; bout.has_network(); bout = Lease())
      Must(rating_scheduler_->Report(ReportOn(bout), 0));
    return bout;
  }

  void PlayTheAnchor() {
    Must(rating_scheduler_->Report(ReportOn(PlayUntilTheAnchorIsDue()), 0));
  }
  int64_t AnchorGames() {
    return Status().anchors(0).standing().rating_games();
  }

  v1::RunStatus Status() {
    v1::RunStatus status;
    rating_scheduler_->Describe(status);
    return status;
  }

  ScratchFolder scratch_;
  RunFolder folder_{scratch_.path()};
  std::unique_ptr<RunLock> lock_ = Must(RunLock::Take(folder_));
  std::unique_ptr<RunDatabase> database_ = OpenDatabaseIn(folder_);
  v1::Config config_;
  v1::Caller caller_;
  ModelCache model_cache_;
  std::vector<std::string> notices_;
  std::unique_ptr<Gate> gate_;
  std::unique_ptr<RatingScheduler> rating_scheduler_;
};

TEST_F(RatingSchedulerTest, ABoutCountsOnceAndSurvivesARestart) {
  const v1::Bout bout = Lease();
  EXPECT_EQ(model_cache_.Find(bout.player().id())->bytes,
            TinyModelFile("go3", 1));
  EXPECT_EQ(model_cache_.Find(bout.network().id())->bytes,
            TinyModelFile("go3", 0));
  Must(rating_scheduler_->Report(ReportOn(bout), 0));
  Must(rating_scheduler_->Report(ReportOn(bout), 0));
  const v1::RunStatus before = Status();
  EXPECT_EQ(before.rating_games(), 8);
  // 6 of 8, and the fit's extra draw: 400 * log10(6.5 / 2.5).
  EXPECT_NEAR(before.elo(), 166, 5);
  Reopen();
  EXPECT_EQ(Status().SerializeAsString(), before.SerializeAsString());
  EXPECT_NE(Lease().id(), bout.id());
}

TEST_F(RatingSchedulerTest, GamesAtOtherVisitsAreSetAside) {
  Must(rating_scheduler_->Report(ReportOn(Lease()), 0));
  config_.mutable_gate()->set_visits(100);
  Reopen();
  EXPECT_EQ(Status().rating_games(), 0);
  EXPECT_EQ(Lease().visits(), 100);
}

TEST_F(RatingSchedulerTest, RepeatsAreNoEvidenceAndAreNotPlayedForEver) {
  config_.mutable_rating()->set_max_pairs(12);
  for (int bouts = 0; bouts < 3; ++bouts) {
    Reopen();
    v1::ReportBoutRequest report = ReportOn(Lease());
    for (int i = 0; i < report.results_size(); ++i)
      report.mutable_results(i)->set_fingerprint(1 + (i % 2));
    Must(rating_scheduler_->Report(report, 0));
    EXPECT_EQ(Status().rating_games(), 4);
  }
  EXPECT_FALSE(Lease().has_player());
  Reopen();
  EXPECT_FALSE(Lease().has_player());
}

TEST_F(RatingSchedulerTest, AnAnchorIsRatedOnlyOnTheGamesOfItsPresentPlayer) {
  Join(1);
  PlayTheAnchor();
  PlayTheAnchor();
  Reopen();
  Join(1);
  Lease();
  EXPECT_EQ(AnchorGames(), 4);
  EXPECT_THAT(notices_, testing::IsEmpty());

  Join(2);
  PlayTheAnchor();
  EXPECT_EQ(AnchorGames(), 2);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("set aside")));
  Reopen();
  EXPECT_EQ(AnchorGames(), 2);
  Join(1);
  Lease();
  EXPECT_EQ(AnchorGames(), 4);
}

TEST_F(RatingSchedulerTest, OfTwoEvaluatorsThatDisagreeTheLaterPlaysTheAnchor) {
  config_.mutable_rating()->set_max_pairs(20);
  Reopen();
  Join(1);
  const v1::Caller earlier = caller_;
  const v1::ReportBoutRequest late = ReportOn(PlayUntilTheAnchorIsDue());
  Join(2);
  PlayTheAnchor();
  Must(rating_scheduler_->Report(late, 0));
  caller_ = earlier;
  EXPECT_FALSE(PlayUntilTheAnchorIsDue().has_anchor());
  EXPECT_EQ(AnchorGames(), 2);
}

TEST_F(RatingSchedulerTest, ABoutDuringWhichTheAnchorChangedIsNotRated) {
  Join(1);
  const v1::Bout bout = PlayUntilTheAnchorIsDue();
  caller_.set_anchor_players(0, 2);
  Must(rating_scheduler_->Report(ReportOn(bout), 0));
  EXPECT_EQ(AnchorGames(), 0);
  Lease();
  EXPECT_EQ(AnchorGames(), 0);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("has changed")));
}

TEST_F(RatingSchedulerTest, AnImpossibleReportIsRefused) {
  const v1::ReportBoutRequest sound = ReportOn(Lease());
  std::vector<v1::ReportBoutRequest> reports(3, sound);
  reports[0].add_results();
  reports[1].mutable_results(0)->set_as_first(2);
  reports[2].set_seconds(std::nan(""));
  for (const v1::ReportBoutRequest& report : reports)
    EXPECT_TRUE(absl::IsInvalidArgument(rating_scheduler_->Report(report, 0)));
  EXPECT_EQ(Status().rating_games(), 0);
}

TEST_F(RatingSchedulerTest, NoBoutIsHandedOutWhileTheGateHasAMatch) {
  config_.mutable_gate()->set_rule(v1::GateConfig::NOT_WORSE);
  Reopen();
  EXPECT_TRUE(Lease().has_player());
  Nominate(2);
  EXPECT_FALSE(Lease().has_player());
}

TEST_F(RatingSchedulerTest,
       AFailingAnchorIsRestedForLongerEachTimeAndNeverRated) {
  for (int i = 0; i < 8; ++i)
    Must(rating_scheduler_->Report(ReportOn(Lease()), 0));
  caller_.add_anchors("gnugo");
  for (const auto& [now, pause] : {std::pair(0, 30), {30, 60}}) {
    const v1::Bout bout = Lease(now);
    ASSERT_EQ(bout.anchor(), "gnugo");
    v1::ReportBoutRequest report = ReportOn(bout);
    report.clear_results();
    report.set_forfeits(2);
    report.set_failure("it \033exited");
    Must(rating_scheduler_->Report(report, now));
    EXPECT_TRUE(Lease(now + pause - 1).has_network());
  }
  Reopen();
  const v1::AnchorStatus anchor = Status().anchors(0);
  EXPECT_FALSE(anchor.has_standing());
  EXPECT_EQ(anchor.forfeits(), 4);
  EXPECT_EQ(anchor.failure(), "it ?exited");
}

TEST_F(RatingSchedulerTest, ABuiltInAnchorBeginsWithOnePair) {
  config_.mutable_rating()->set_anchors(0, "random");
  Reopen();
  for (int i = 0; i < 8; ++i)
    Must(rating_scheduler_->Report(ReportOn(Lease()), 0));
  caller_.add_anchors("random");
  const v1::Bout bout = Lease();
  EXPECT_EQ(bout.anchor(), "random");
  EXPECT_EQ(bout.pairs(), 1);
}

TEST_F(RatingSchedulerTest, ANetworkWhoseFileIsGoneIsLeftOut) {
  Nominate(2);
  std::filesystem::remove(folder_.model(1));
  for (int i = 0; i < 20; ++i)
    Must(rating_scheduler_->Report(ReportOn(Lease()), 0));
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("000001.safetensors")));
  EXPECT_EQ(Status().rated_network(), 2);
}

}  // namespace
}  // namespace spar::learner
