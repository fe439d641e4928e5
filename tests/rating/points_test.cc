#include "rating/points.h"

#include <cmath>

#include "base/random.h"
#include "gtest/gtest.h"

namespace spar::rating {
namespace {

TEST(Points, TheIntervalCoversTheTruthNineteenTimesInTwenty) {
  Random random(1);
  for (const int pairs : {2, 4, 50}) {
    int covered = 0;
    for (int trial = 0; trial < 4000; ++trial) {
      PointSums points;
      while (points.pairs < pairs) points.Add(0.1 + (0.3 * random.Normal()));
      covered += std::abs(points.mean() - 0.1) < points.error95();
    }
    EXPECT_NEAR(covered / 4000.0, 0.95, 0.012) << pairs;
  }
}

TEST(Points, ManyPairsGiveWhatTheirCountsGive) {
  const PairCounts counts = {332, 433, 498, 333, 334};
  const EloEstimate estimate = EstimateElo(PointsOf(counts));
  // As fastchess has them.
  EXPECT_NEAR(estimate.elo, -8.64, 0.01);
  EXPECT_NEAR(estimate.elo_error95, 10.33, 0.02);
  EXPECT_NEAR(estimate.normalized_elo, -9.17, 0.01);
  for (const EloModel model : {EloModel::kLogistic, EloModel::kNormalized}) {
    const Sprt test = {.elo0 = 0, .elo1 = 5, .model = model};
    EXPECT_NEAR(LogLikelihoodRatio(test, PointsOf(counts)),
                LogLikelihoodRatio(test, counts), 0.02);
  }
}

TEST(Points, PairsThatAllCancelOutStillReachAVerdict) {
  const PointSums level = {.pairs = 1000};
  for (const EloModel model : {EloModel::kLogistic, EloModel::kNormalized}) {
    EXPECT_EQ(Judge({.model = model}, level), SprtVerdict::kPass);
    EXPECT_EQ(Judge({.elo0 = 0, .elo1 = 50, .model = model}, level),
              SprtVerdict::kFail);
  }
}

TEST(Points, AtTheCapTheSignDecides) {
  EXPECT_EQ(Judge({.max_pairs = 2}, PointSums{2, 0.1, 4}), SprtVerdict::kPass);
  EXPECT_EQ(Judge({.max_pairs = 2}, PointSums{2, -0.1, 4}), SprtVerdict::kFail);
  EXPECT_EQ(Judge({.max_pairs = 3}, PointSums{2, -0.1, 4}),
            SprtVerdict::kUndecided);
}

}  // namespace
}  // namespace spar::rating
