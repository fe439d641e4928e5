#include "rating/sprt.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "tests/support/status.h"

namespace spar::rating {
namespace {

using ::testing::HasSubstr;
using enum SprtVerdict;

// From the tests of fastchess (MIT licence, copyright 2023 disservin).
TEST(Sprt, EachModelHasItsKnownRatio) {
  const auto ratio = [](EloModel model, Counts counts) {
    return LogLikelihoodRatio({.elo0 = 0, .elo1 = 2, .model = model}, counts);
  };
  EXPECT_NEAR(
      ratio(EloModel::kLogistic, PairCounts{871, 26175, 55983, 26678, 821}),
      -4.98, 0.01);
  EXPECT_NEAR(
      ratio(EloModel::kNormalized, PairCounts{365, 16618, 36229, 16974, 390}),
      2.25, 0.01);
  EXPECT_NEAR(ratio(EloModel::kBayesian, GameCounts{68526, 128429, 68965}),
              -1.26, 0.01);
}

// Games won, drawn and lost in the ratio 3 : 5 : 2, and paired at random.
TEST(Sprt, IndependentGamesAreTheSameEvidenceInPairs) {
  for (const EloModel model :
       {EloModel::kLogistic, EloModel::kNormalized, EloModel::kBayesian}) {
    const Sprt test = {.elo0 = 20, .elo1 = 30, .model = model};
    EXPECT_NEAR(LogLikelihoodRatio(test, PairCounts{40, 200, 370, 300, 90}) /
                    LogLikelihoodRatio(test, GameCounts{400, 1000, 600}),
                1, 0.02);
  }
}

RC_GTEST_PROP(Sprt, TheRatioIsFiniteAndMirroredForTheOpponent, ()) {
  std::vector<int64_t> counts(*rc::gen::element(3, 5, 13));
  for (int64_t& count : counts) {
    count = *rc::gen::element(0, 0, 0, 0, 1, 7, 100000);
  }
  const EloModel model = *rc::gen::element(
      EloModel::kLogistic, EloModel::kNormalized, EloModel::kBayesian);
  const double elo0 = *rc::gen::element(-1000, -250, -30, 0);
  const double elo1 = *rc::gen::element(1, 10, 260, 1000);
  const double ours =
      LogLikelihoodRatio({.elo0 = elo0, .elo1 = elo1, .model = model}, counts);
  std::ranges::reverse(counts);
  const double theirs = LogLikelihoodRatio(
      {.elo0 = -elo1, .elo1 = -elo0, .model = model}, counts);
  RC_ASSERT(std::abs(ours + theirs) < 1e-4 * (1 + std::abs(ours)));
}

TEST(Sprt, GammonsCountAtTheCap) {
  PointCounts counts = {};
  counts[6 - 2] = 2;
  counts[6 + 4] = 1;
  EXPECT_EQ(Judge({.max_pairs = 3}, counts), kPass);
  counts[6 + 6] = 1;
  EXPECT_EQ(Judge({.max_pairs = 5}, counts), kPass);
  EXPECT_EQ(Judge({.max_pairs = 6}, counts), kUndecided);
}

TEST(Sprt, ModelsAreReadByName) {
  EXPECT_EQ(Must(ParseEloModel("normalized")), EloModel::kNormalized);
  EXPECT_THAT(ErrorOf(ParseEloModel("glicko")),
              HasSubstr("must be logistic, normalized or bayesian"));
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
}  // namespace spar::rating
