#include "net/training/backprop/losses.h"

#include "base/encoding.h"
#include "gtest/gtest.h"

namespace spar::net::backprop {
namespace {

float ScoreGradient(float points_over) {
  float score = points_over / kPointsPerScoreUnit;
  ScoreLoss(score, /*target=*/0, /*weight=*/3);
  return score;
}

TEST(ScoreLoss, ALostBoardPullsNoHarderThanTwoMiscountedPoints) {
  EXPECT_FLOAT_EQ(ScoreGradient(1), 0.5F);
  EXPECT_FLOAT_EQ(ScoreGradient(2), 1);
  EXPECT_FLOAT_EQ(ScoreGradient(-81), -1);
}

}  // namespace
}  // namespace spar::net::backprop
