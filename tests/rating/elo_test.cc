#include "rating/elo.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"

namespace spar {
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
  PairCounts counts;
  for (int64_t& count : counts) count = *rc::gen::element(0, 0, 0, 1, 2, 900);
  const EloEstimate ours = EstimateElo(counts);
  std::ranges::reverse(counts);
  const EloEstimate theirs = EstimateElo(counts);
  RC_ASSERT(ours.elo_error95 > 0);
  RC_ASSERT(std::abs(ours.elo + theirs.elo) < 1e-6);
  RC_ASSERT(std::abs(ours.elo_error95 - theirs.elo_error95) < 1e-6);
  RC_ASSERT(std::abs(ours.normalized_elo + theirs.normalized_elo) < 1e-6);
  RC_ASSERT(std::abs(ours.superiority + theirs.superiority - 1) < 1e-9);
}

TEST(Elo, TheIntervalHoldsTheTruthNineteenTimesInTwenty) {
  Random random(1);
  int covered = 0;
  for (int match = 0; match < 2000; ++match) {
    GameCounts counts = {};
    for (int game = 0; game < 200; ++game) {
      ++counts[random.Uniform() < ScoreOfElo(100) ? 2 : 0];
    }
    const EloEstimate estimate = EstimateElo(counts);
    if (std::abs(estimate.elo - 100) <= estimate.elo_error95) ++covered;
  }
  EXPECT_NEAR(covered, 1900, 35);
}

}  // namespace
}  // namespace spar
