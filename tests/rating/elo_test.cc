#include "rating/elo.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"

namespace spar::rating {
namespace {

TEST(Elo, TenToOneIsFourHundredPoints) {
  EXPECT_NEAR(EstimateElo(GameCounts{10, 0, 100}).elo, 400, 1e-9);
}

TEST(Elo, ALongerSweepIsWorthMore) {
  const EloEstimate brief = EstimateElo(PairCounts{0, 0, 0, 0, 5});
  const EloEstimate lengthy = EstimateElo(PairCounts{0, 0, 0, 0, 50});
  EXPECT_EQ(brief.score, 1);
  EXPECT_GT(brief.elo, 400);
  EXPECT_GT(lengthy.elo, brief.elo);
}

RC_GTEST_PROP(Elo, IsFiniteAndMirroredForTheOpponent, ()) {
  std::vector<int64_t> counts(*rc::gen::element(3, 5, 13));
  for (int64_t& count : counts) count = *rc::gen::element(0, 0, 0, 1, 2, 900);
  const EloEstimate ours = EstimateElo(counts);
  std::ranges::reverse(counts);
  const EloEstimate theirs = EstimateElo(counts);
  RC_ASSERT(ours.elo_error95 > 0);
  RC_ASSERT(ours.score >= 0 && ours.score <= 1);
  RC_ASSERT(ours.elo_interval95.low <= ours.elo);
  RC_ASSERT(ours.normalized_elo_interval95.low < ours.normalized_elo);
  RC_ASSERT(std::abs(ours.elo_interval95.low + theirs.elo_interval95.high) <
            0.1);
  RC_ASSERT((ours.normalized_elo_interval95.low > 0) ==
            (ours.elo_interval95.low > 0));
  RC_ASSERT(std::abs(ours.elo + theirs.elo) < 1e-6);
  RC_ASSERT(std::abs(ours.elo_error95 - theirs.elo_error95) < 1e-6);
  RC_ASSERT(std::abs(ours.normalized_elo + theirs.normalized_elo) < 1e-6);
  RC_ASSERT(std::abs(ours.superiority + theirs.superiority - 1) < 1e-9);
}

// A player who loses 2% of the pairs sweeps 100 of them one time in seven.
TEST(Elo, ASweepSetsOnlyALowerLimit) {
  const EloInterval sweep =
      EstimateElo(PairCounts{0, 0, 0, 0, 100}).elo_interval95;
  EXPECT_NEAR(ScoreOfElo(sweep.low), 0.98, 0.002);
  EXPECT_EQ(sweep.high, kEloLimit);
}

TEST(Elo, DrawsNarrowTheIntervalButNeverCloseIt) {
  const EloEstimate few = EstimateElo(PairCounts{0, 0, 5, 0, 0});
  const EloEstimate many = EstimateElo(PairCounts{0, 0, 500, 0, 0});
  EXPECT_EQ(few.elo, 0);
  EXPECT_EQ(few.superiority, 0.5);
  EXPECT_GT(few.elo_interval95.high, 100);
  EXPECT_NEAR(many.elo_interval95.high, 1.5, 0.5);
}

TEST(Elo, TwoGoodPairsProveLittle) {
  const EloEstimate estimate = EstimateElo(PairCounts{0, 0, 0, 1, 1});
  EXPECT_LT(estimate.superiority, 0.95);
  EXPECT_LT(estimate.elo_interval95.low, 0);
}

TEST(Elo, NoGamesSetNoLimits) {
  const EloEstimate estimate = EstimateElo(PairCounts{});
  EXPECT_EQ(estimate.elo, 0);
  EXPECT_EQ(estimate.elo_interval95.low, -kEloLimit);
  EXPECT_EQ(estimate.elo_interval95.high, kEloLimit);
}

TEST(Elo, AGammonCountsAsTwoWins) {
  const EloEstimate wins = EstimateElo(PairCounts{10, 0, 20, 0, 20});
  EXPECT_NEAR(
      EstimateElo(PointCounts{0, 0, 0, 0, 10, 0, 30, 0, 0, 0, 10, 0, 0}).elo,
      wins.elo, 1e-9);
}

// Winning 79.4% of the pairs and losing the rest is 0.727 deviations a pair.
TEST(Elo, ASweepIsALeadInNormalizedEloToo) {
  const EloEstimate sweep = EstimateElo(PairCounts{0, 0, 0, 0, 10});
  EXPECT_NEAR(ScoreOfElo(sweep.elo_interval95.low), 0.794, 0.001);
  EXPECT_NEAR(sweep.normalized_elo_interval95.low, 178.5, 1);
  EXPECT_EQ(sweep.normalized_elo_interval95.high, kEloLimit);
}

}  // namespace
}  // namespace spar::rating
