#include "learner/ratings/run_ratings.h"

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/status_report.h"
#include "learner/ratings/bout_plan.h"
#include "rapidcheck.h"
#include "rapidcheck/gtest.h"

namespace spar::learner {
namespace {

constexpr rating::PairCounts kThreeQuarters = {0, 0, 50, 0, 50};  // 191 Elo.

class RunRating : public testing::Test {
 protected:
  void Promote(const rating::PairCounts& pairs) {
    const int64_t number = std::ssize(candidates_);
    candidates_.push_back({.number = number,
                           .stored_at = {.seconds = 10.0 * number},
                           .opponent = number - 1,
                           .pairs = pairs,
                           .verdict = v1::VERDICT_PROMOTED});
  }

  void Play(const Matchup& matchup, const rating::PairCounts& pairs,
            double seconds = 1) {
    results_.Add({.matchup = matchup,
                  .points = rating::PointsOf(pairs),
                  .seconds = seconds});
  }

  RunRatings Ratings() const { return {candidates_, results_}; }
  v1::Standing Of(int player) const {
    return Ratings().StandingOf(player).value();
  }
  std::optional<BoutPlan> Plan() const { return PlanBout(Ratings(), choices_); }

  std::vector<Candidate> candidates_ = {Candidate()};
  BoutResults results_;
  BoutChoices choices_ = {.max_pairs = 1000};
};

TEST_F(RunRating, RatingGamesReplaceWhatTheGateSuggested) {
  Promote(kThreeQuarters);
  EXPECT_TRUE(Of(1).provisional());
  EXPECT_NEAR(Of(1).to_first().elo(), 191, 10);
  Play({.network = 1}, {10, 0, 80, 0, 10});
  EXPECT_FALSE(Of(1).provisional());
  EXPECT_NEAR(Of(1).to_first().elo(), 0, 1e-3);
}

TEST_F(RunRating, PromotionsThatLuckCouldExplainAddNothingButDoubt) {
  for (int i = 0; i < 10; ++i) Promote({15, 0, 32, 0, 17});
  EXPECT_EQ(Of(10).to_first().elo(), 0);
  EXPECT_NEAR(Of(10).to_first().error95(), 10 * Of(1).to_first().error95(), 1);
  EXPECT_NEAR(Of(9).to_best().error95(), Of(1).to_first().error95(), 1);
}

TEST_F(RunRating, ASweepIsMarkedAndLeavesTheGapsBeyondItNarrow) {
  Promote({});
  Promote({});
  Play({.network = 1}, {0, 0, 0, 0, 20});
  Play({.network = 2, .older = 1}, kThreeQuarters);
  EXPECT_TRUE(Of(2).to_first().swept());
  EXPECT_GT(Of(2).to_first().error95(), 300);
  EXPECT_FALSE(Of(1).to_best().swept());
  EXPECT_NEAR(Of(1).to_best().elo(), -191, 3);
  EXPECT_LT(Of(1).to_best().error95(), 60);
}

TEST_F(RunRating, AnAnchorIsPlacedOnTheScaleAndDoesNotMoveIt) {
  Promote({});
  EXPECT_EQ(Ratings().rated_best(), 0);
  EXPECT_FALSE(Ratings().StandingOfAnchor("gnugo").has_value());
  Play({.network = 1}, kThreeQuarters);
  Play({.network = 0, .anchor = "gnugo"}, {0, 0, 100, 0, 0});
  Play({.network = 1, .anchor = "gnugo"}, {0, 0, 100, 0, 0});
  EXPECT_NEAR(Of(1).to_first().elo(), 191, 3);
  const v1::Standing anchor = Ratings().StandingOfAnchor("gnugo").value();
  EXPECT_NEAR(anchor.to_first().elo(), 191 / 2.0, 3);
  EXPECT_NEAR(anchor.to_best().elo(), -191 / 2.0, 3);
  EXPECT_FALSE(anchor.to_best().swept());
}

TEST_F(RunRating, AnAnchorThatHasWonEveryGameHasOnlyALowerBound) {
  Play({.network = 0, .anchor = "gnugo"}, {10, 0, 0, 0, 0});
  const v1::EloGap gap = Ratings().StandingOfAnchor("gnugo").value().to_first();
  EXPECT_NEAR(gap.elo(), 645, 1);  // 400 * log10(20.5 / 0.5).
  EXPECT_GT(gap.error95(), 400);
  EXPECT_TRUE(gap.swept());
}

TEST_F(RunRating, TheWeakestLinkIsPlayedUntilAllAreKnownWellEnough) {
  EXPECT_FALSE(Plan().has_value());
  for (int i = 0; i < 2; ++i) Promote({});
  Play({.network = 1}, {0, 0, 1, 0, 3});
  Play({.network = 2, .older = 1}, {0, 0, 100, 0, 300});
  EXPECT_EQ(Plan().value().matchup, (Matchup{.network = 1, .older = 0}));
  choices_.max_pairs = 4;
  EXPECT_FALSE(Plan().has_value());
}

TEST_F(RunRating, ALongSweepIsNotPlayedOn) {
  Promote({});
  Play({.network = 1}, {0, 0, 0, 0, 40});
  EXPECT_FALSE(Plan().has_value());
}

TEST_F(RunRating, AnAnchorIsPlayedOnlyWhereItCanBeAndLessIfItIsDear) {
  Promote({});
  Play({.network = 1}, {5, 0, 10, 0, 5});
  EXPECT_EQ(Plan().value().matchup.anchor, "");
  choices_.anchors = {"gnugo"};
  EXPECT_EQ(Plan().value().matchup.anchor, "gnugo");
  EXPECT_EQ(Plan().value().pairs, 1);
  Play({.network = 1, .anchor = "gnugo"}, {1, 0, 2, 0, 1}, /*seconds=*/0.2);
  EXPECT_EQ(Plan().value().matchup.anchor, "gnugo");
  Play({.network = 1, .anchor = "gnugo"}, {0, 0, 1, 0, 0}, /*seconds=*/100);
  EXPECT_EQ(Plan().value().matchup.anchor, "");
}

TEST_F(RunRating, ThousandsOfNetworksAreFittedTogether) {
  constexpr int kNetworks = 4000;  // Each is 0.25 Elo above the one before.
  int curve_point = 0;
  int before = 0;
  for (int number = 1; number <= kNetworks; ++number) {
    Promote({});
    for (const int older : {curve_point, before}) {
      const double lead = (2 * rating::ScoreOfElo((number - older) / 4.0)) - 1;
      results_.Add({.matchup = {.network = number, .older = older},
                    .points = {100, 100 * lead, 50}});
    }
    if (IsCurvePoint(number)) before = std::exchange(curve_point, number);
  }
  EXPECT_NEAR(Of(kNetworks).to_first().elo(), 1000, 10);
  EXPECT_TRUE(Plan().has_value());
}

RC_GTEST_FIXTURE_PROP(RunRating, AnyResultsGiveFiniteRatingsAndALegalBout, ()) {
  const auto some_pairs = [] {
    rating::PairCounts pairs;
    for (int64_t& count : pairs) count = *rc::gen::element(0, 0, 1, 30);
    return pairs;
  };
  const int last = *rc::gen::inRange(1, 14);
  for (int number = 1; number <= last; ++number) {
    Promote(some_pairs());
    Play({number, *rc::gen::inRange(0, number)}, some_pairs());
  }
  const RunRatings ratings = Ratings();
  for (int player = 0; player < ratings.networks(); ++player) {
    const v1::Standing standing =
        ratings.StandingOf(player).value_or(v1::Standing());
    RC_ASSERT(std::isfinite(standing.to_first().elo() +
                            standing.to_best().error95()));
  }
  RC_ASSERT(Of(ratings.rated_best()).to_best().error95() < 1e-3);
  if (const auto plan = Plan()) {
    RC_ASSERT(plan->matchup.older < plan->matchup.network);
    RC_ASSERT(plan->matchup.network <= last);
    RC_ASSERT(plan->matchup.anchor.empty());
  }
}

TEST_F(RunRating, TheTrendIsTheBestsLeadOverTheHalfwayNetwork) {
  Promote({0, 0, 0, 0, 16});
  EXPECT_FALSE(Ratings().Trend().has_value());
  for (int i = 0; i < 5; ++i) Promote({15, 0, 32, 0, 17});
  EXPECT_EQ(TrendVerdict(Ratings().Trend().value()), "unclear");

  // Nothing links these two to the first network, and nothing needs to.
  Play({.network = 6, .older = 3}, kThreeQuarters);
  const v1::Trend trend = Ratings().Trend().value();
  EXPECT_EQ(trend.halfway_network(), 3);
  EXPECT_NEAR(trend.gain().elo(), 191, 5);
  EXPECT_LT(trend.gain().error95(), 60);
  EXPECT_EQ(TrendVerdict(trend), "improving");
  Play({.network = 6, .older = 3}, {1000, 0, 1000, 0, 1000});
  EXPECT_EQ(TrendVerdict(Ratings().Trend().value()), "level");
}

TEST_F(RunRating, ARunWhoseBestIsFromItsFirstHalfIsNotImproving) {
  for (int i = 0; i < 4; ++i) Promote(kThreeQuarters);
  candidates_[3].verdict = candidates_[4].verdict = v1::VERDICT_REJECTED;
  v1::RunStatus status;
  *status.mutable_trend() = Ratings().Trend().value();
  EXPECT_THAT(FormatTrend(status), testing::StartsWith("not improving"));
}

}  // namespace
}  // namespace spar::learner
