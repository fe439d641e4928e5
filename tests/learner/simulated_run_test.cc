#include "tests/learner/simulated_run.h"

#include <cmath>
#include <iostream>
#include <string>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

namespace spar::learner {
namespace {

constexpr int kSimulatedRuns = 800;
constexpr int kSimulatedCandidates = 20;
constexpr int kEarlyNetwork = 3;

// Sums over the runs, of one kind of figure that they report.
struct Accuracy {
  void Add(const v1::EloGap& gap, double truth) {
    ++figures;
    errors += gap.elo() - truth;
    margins += gap.error95();
    held += std::abs(gap.elo() - truth) <= gap.error95();
  }

  double figures = 0;
  double errors = 0;
  double margins = 0;
  double held = 0;
};

void ExpectCovered(const std::string& figure, const Accuracy& accuracy) {
  const auto& [figures, errors, margins, held] = accuracy;
  std::cout << absl::StrFormat("%s: bias %+.0f, interval %.0f, coverage %.1f\n",
                               figure, errors / figures, margins / figures,
                               100 * held / figures);
  EXPECT_GE(held / figures, 0.93) << figure;
}

void ExpectHonest(const std::string& figure, const Accuracy& accuracy) {
  ExpectCovered(figure, accuracy);
  EXPECT_LT(std::abs(accuracy.errors), accuracy.margins / 5) << figure;
}

// Returns the bias that adding up the gate's matches would have had.
double ExpectHonestRatings(const SimulatedRun::World& world, double widest) {
  Accuracy best;
  Accuracy early;
  Accuracy anchor;
  Accuracy provisional;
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
    for (int number = 1; number < ratings.networks(); ++number) {
      const auto& standing = ratings.StandingOf(number);
      if (standing && standing->provisional())
        provisional.Add(standing->to_first(), world.elo(number));
    }
    chained_bias += (run.ChainedElo() - truth) / kSimulatedRuns;
  }
  ExpectHonest("best to first", best);
  ExpectHonest("early to best", early);
  ExpectHonest("anchor to first", anchor);
  ExpectCovered("provisional to first", provisional);
  EXPECT_LT(best.margins / best.figures, widest);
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
}  // namespace spar::learner
