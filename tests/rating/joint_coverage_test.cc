#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "rating/joint_ratings.h"
#include "tests/rating/simulation.h"

namespace spar::rating {
namespace {

// Players each `step` Elo above the last. Each meets those who are one of the
// `reaches` before it.
struct Field {
  std::string name;
  int players = 0;
  double step = 0;
  std::vector<int> reaches;
  int pairs = 0;
};

// Plays a number of pairs between two players who are `reach` apart.
using PlayPairing = std::function<PointSums(int reach, Random&)>;

JointRatings Rate(const Field& field, const PlayPairing& play, Random& random) {
  std::vector<HeadToHead> pairings;
  for (const int reach : field.reaches) {
    for (int player = reach; player < field.players; ++player) {
      pairings.push_back({player, player - reach, play(reach, random)});
    }
  }
  return {field.players, pairings};
}

PlayPairing PairingsAt(const ModelGame& game, const Field& field) {
  std::map<int, ModelMatch> matches;
  for (const int reach : field.reaches) {
    matches.emplace(reach, ModelMatch(game, reach * field.step));
  }
  return [matches, pairs = field.pairs](int reach, Random& random) {
    return PointsOf(matches.at(reach).Play(pairs, random));
  };
}

// Checks at every game that `pick` finds a rating whose interval holds `truth`.
void ExpectJointCoverage(const Field& field, RateRange range, int trials,
                         double truth, auto pick) {
  const auto expect = [&](std::string_view game, const PlayPairing& play) {
    ExpectRate(
        absl::StrCat(game, ", ", field.name, ", ", field.pairs, " pairs"),
        range, trials, [&](Random& random) {
          const Rating rating = *pick(Rate(field, play, random));
          return std::abs(rating.elo - truth) <= rating.error95;
        });
  };
  for (const ModelGame& game : {kDecisiveGame, kDrawishGame, kGammonGame}) {
    expect(game.name, PairingsAt(game, field));
  }
  expect("less luck", [&](int reach, Random& random) {
    return PlayLessLuck(reach * field.step, field.pairs, random);
  });
}

TEST(SimulatedJointRatings, HoldTheTruthInARoundRobin) {
  const auto last = [](const JointRatings& ratings) {
    return ratings.RelativeTo(0).back();
  };
  ExpectJointCoverage({"round robin", 5, 50, {1, 2, 3, 4}, 5}, {0.94, 0.99},
                      1000, 200, last);
  ExpectJointCoverage({"round robin", 5, 50, {1, 2, 3, 4}, 50}, {0.94, 0.965},
                      1000, 200, last);
}

TEST(SimulatedJointRatings, HoldTheTruthFromEndToEndOfARun) {
  const auto last = [](const JointRatings& ratings) {
    return ratings.RelativeTo(0).back();
  };
  ExpectJointCoverage({"chain", 51, 60, {1}, 10}, {0.94, 0.96}, 400, 3000,
                      last);
  ExpectJointCoverage({"run", 51, 20, {1, 4, 16}, 4}, {0.94, 0.97}, 400, 1000,
                      last);
}

TEST(SimulatedJointRatings, HoldTheTrueGapBetweenNeighboursInARun) {
  ExpectJointCoverage(
      {"neighbours", 21, 20, {1, 4, 16}, 10}, {0.94, 0.98}, 400, 20,
      [](const JointRatings& ratings) { return ratings.RelativeTo(14)[15]; });
}

TEST(SimulatedJointRatings, AChainOfThousandsKeepsItsLength) {
  const Field field = {"chain", 5001, 100, {1}, 5};
  for (const ModelGame& game : {kDecisiveGame, kDrawishGame, kGammonGame}) {
    Random random(1);
    const JointRatings ratings = Rate(field, PairingsAt(game, field), random);
    const double share = ratings.RelativeTo(0)[5000]->elo / (5000 * field.step);
    absl::PrintF("%5.1f%% of the true length  %s\n", 100 * share, game.name);
    EXPECT_NEAR(share, 1, 0.03) << game.name;
  }
}

}  // namespace
}  // namespace spar::rating
