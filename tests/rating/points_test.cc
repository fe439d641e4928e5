#include "rating/points.h"

#include <cmath>

#include "base/random.h"
#include "gtest/gtest.h"

namespace spar {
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

TEST(Points, TheTestErrsAtAboutItsStatedRates) {
  const Sprt test = {.elo0 = -15, .elo1 = 5, .alpha = 0.1, .beta = 0.1};
  Random random(1);
  const auto share_passed = [&](double elo) {
    int passed = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      PointSums points;
      while (Judge(test, points) == SprtVerdict::kUndecided)
        points.Add((2 * ScoreOfElo(elo)) - 1 + (0.2 * random.Normal()));
      passed += Judge(test, points) == SprtVerdict::kPass;
    }
    return passed / 2000.0;
  };
  EXPECT_NEAR(share_passed(test.elo0), 0.1, 0.03);
  EXPECT_NEAR(share_passed(test.elo1), 0.9, 0.03);
}

TEST(Points, AtTheCapTheSignDecides) {
  EXPECT_EQ(Judge({.max_pairs = 2}, PointSums{2, 0.1, 4}), SprtVerdict::kPass);
  EXPECT_EQ(Judge({.max_pairs = 2}, PointSums{2, -0.1, 4}), SprtVerdict::kFail);
  EXPECT_EQ(Judge({.max_pairs = 3}, PointSums{2, -0.1, 4}),
            SprtVerdict::kUndecided);
}

}  // namespace
}  // namespace spar
