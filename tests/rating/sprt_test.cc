#include "rating/sprt.h"

#include <cmath>

#include "base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using enum SprtVerdict;

// How many of 200 tests a player of this strength passes.
int Passes(const Sprt& test, double elo) {
  Random random(1);
  const auto play = [&] { return random.Uniform() < ScoreOfElo(elo) ? 2 : 0; };
  int passes = 0;
  for (int run = 0; run < 200; ++run) {
    PairCounts counts = {};
    SprtVerdict verdict = kUndecided;
    for (; verdict == kUndecided; verdict = Judge(test, counts)) {
      ++counts[play() + play()];
    }
    if (verdict == kPass) ++passes;
  }
  return passes;
}

TEST(Sprt, ErrsAboutAsOftenAsStated) {
  const Sprt test = {.elo0 = -40, .elo1 = 40, .alpha = 0.1, .beta = 0.1};
  EXPECT_NEAR(Passes(test, -40), 20, 12);
  EXPECT_NEAR(Passes(test, 40), 180, 12);
}

TEST(Sprt, BoundsAreWalds) {
  EXPECT_NEAR(BoundsOf({}).upper, std::log(19), 1e-9);
  EXPECT_NEAR(BoundsOf({.alpha = 0.2, .beta = 0.1}).lower, -std::log(8), 1e-9);
}

TEST(Sprt, StopsEarlyOnASweep) {
  EXPECT_EQ(Judge({}, PairCounts{0, 0, 0, 0, 7}), kUndecided);
  EXPECT_EQ(Judge({}, PairCounts{0, 0, 0, 0, 8}), kPass);
  EXPECT_EQ(Judge({}, PairCounts{9, 0, 0, 0, 0}), kFail);

  const Sprt plain = {.stop_when_lopsided = false};
  EXPECT_EQ(Judge(plain, PairCounts{0, 0, 0, 0, 24}), kUndecided);
  EXPECT_EQ(Judge(plain, PairCounts{0, 0, 0, 0, 25}), kPass);
}

TEST(Sprt, HalfThePointsPassAtTheCap) {
  EXPECT_EQ(Judge({.max_pairs = 10}, PairCounts{3, 0, 4, 0, 3}), kPass);
  EXPECT_EQ(Judge({.max_pairs = 10}, PairCounts{3, 1, 3, 0, 3}), kFail);
  EXPECT_EQ(Judge({.max_pairs = 11}, PairCounts{3, 0, 4, 0, 3}), kUndecided);
}

TEST(Sprt, StopsOnceTheResultAtTheCapIsCertain) {
  EXPECT_EQ(Judge({.max_pairs = 10}, PairCounts{1, 0, 4, 0, 3}), kPass);
  EXPECT_EQ(Judge({.max_pairs = 10}, PairCounts{3, 0, 4, 0, 1}), kUndecided);
  EXPECT_EQ(Judge({.max_pairs = 10}, PairCounts{3, 1, 3, 0, 1}), kFail);
}

TEST(Sprt, NoGamesAreNoEvidence) {
  EXPECT_EQ(LogLikelihoodRatio({}, PairCounts{}), 0);
  EXPECT_EQ(Judge({.max_pairs = 1}, PairCounts{}), kUndecided);
}

TEST(Sprt, RefusesFieldsOutOfRange) {
  EXPECT_EQ(ErrorOf(CheckSprt({})), "no error");
  EXPECT_THAT(ErrorOf(CheckSprt({.elo0 = 10})), HasSubstr("less than elo1"));
  EXPECT_THAT(ErrorOf(CheckSprt({.elo1 = NAN})), HasSubstr("elo1 is nan"));
  EXPECT_THAT(ErrorOf(CheckSprt({.beta = 0})), HasSubstr("beta is 0"));
  EXPECT_THAT(ErrorOf(CheckSprt({.max_pairs = -1})), HasSubstr("max_pairs"));
}

}  // namespace
}  // namespace spar
