#include "tests/learner/simulated_run.h"

#include <cmath>
#include <iostream>
#include <string>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

namespace spar {
namespace {

constexpr int kSimulatedRuns = 100;
constexpr int kSimulatedCandidates = 20;
constexpr int kEarlyNetwork = 3;

// Means over the runs, of one figure that each of them reports.
struct Accuracy {
  void Add(const v1::EloGap& gap, double truth) {
    bias += (gap.elo() - truth) / kSimulatedRuns;
    error95 += gap.error95() / kSimulatedRuns;
    if (std::abs(gap.elo() - truth) <= gap.error95())
      coverage += 1.0 / kSimulatedRuns;
  }

  double bias = 0;
  double error95 = 0;
  double coverage = 0;
};

void ExpectHonest(const std::string& figure, const Accuracy& accuracy) {
  std::cout << absl::StrFormat("%s: bias %+.0f, interval %.0f, coverage %.2f\n",
                               figure, accuracy.bias, accuracy.error95,
                               accuracy.coverage);
  // The mean of 100 runs is itself uncertain by a tenth of their interval.
  EXPECT_LT(std::abs(accuracy.bias), accuracy.error95 / 5) << figure;
  // Three standard errors below 95%.
  EXPECT_GE(accuracy.coverage, 0.885) << figure;
}

// Returns the bias that adding up the gate's matches would have had.
double ExpectHonestRatings(const SimulatedRun::World& world, double widest) {
  Accuracy best;
  Accuracy early;
  Accuracy anchor;
  double chained_bias = 0;
  for (int seed = 0; seed < kSimulatedRuns; ++seed) {
    SimulatedRun run(world, seed);
    for (int i = 0; i < kSimulatedCandidates; ++i) run.AddCandidate();
    const RunRatings ratings = run.ratings();
    const double truth = world.elo(ratings.rated_best());
    best.Add(ratings.StandingOf(ratings.rated_best()).value().to_first(),
             truth);
    early.Add(ratings.StandingOf(kEarlyNetwork).value().to_best(),
              world.elo(kEarlyNetwork) - truth);
    anchor.Add(ratings.StandingOfAnchor("random").value().to_first(),
               SimulatedRun::kAnchorElo);
    chained_bias += (run.ChainedElo() - truth) / kSimulatedRuns;
  }
  ExpectHonest("best to first", best);
  ExpectHonest("early to best", early);
  ExpectHonest("anchor to first", anchor);
  EXPECT_LT(best.error95, widest);
  std::cout << absl::StrFormat("chained matches: bias %+.0f\n", chained_bias);
  return chained_bias;
}

double Levelling(int64_t number) {
  return 1500 * (1 - std::exp(-number / 4.0));
}

TEST(SimulatedRuns, ThatLearnNothingShowNoGainThoughTheirPromotionsDo) {
  const auto flat = [](int64_t) { return 0.0; };
  EXPECT_GT(ExpectHonestRatings({.elo = flat}, /*widest=*/150), 200);
}

TEST(SimulatedRuns, ThatRiseSteeplyAndLevelOffAreRatedHonestly) {
  ExpectHonestRatings({.elo = Levelling}, /*widest=*/400);
}

TEST(SimulatedRuns, OfADrawishGameAreRatedHonestly) {
  ExpectHonestRatings({.elo = Levelling, .draws = 0.5}, /*widest=*/350);
}

TEST(SimulatedRuns, OfAGameForPointsAreRatedHonestly) {
  const auto gentle = [](int64_t number) { return Levelling(number) / 4; };
  ExpectHonestRatings({.elo = gentle, .points_noise = 0.2}, /*widest=*/100);
}

}  // namespace
}  // namespace spar
