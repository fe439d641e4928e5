#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "rating/elo.h"
#include "rating/joint_ratings.h"

namespace spar::rating {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

auto Near(double elo) { return DoubleNear(elo, 0.01); }

std::vector<double> ElosAboveFirst(int players,
                                   const std::vector<Encounter>& encounters) {
  std::vector<double> elos = FitWithoutBias(players, encounters).logits;
  const double first = elos[0];
  for (double& elo : elos) elo = kEloPerLogit * (elo - first);
  return elos;
}

TEST(JointFit, SweepsAreFiniteAndAddUpAlongAChain) {
  // With the extra draw each is 4.5 points to 0.5.
  const std::vector<Encounter> sweeps = {{1, 0, 4, 4}, {1, 2, 4, 0}};
  const double gap = 400 * std::log10(9);
  EXPECT_THAT(ElosAboveFirst(3, sweeps),
              ElementsAre(0, Near(gap), Near(2 * gap)));
}

TEST(JointFit, PlayersApartFromTheRestStillHaveTheirGap) {
  const std::vector<double> elos = ElosAboveFirst(4, {{1, 2, 10, 9.5}});
  EXPECT_THAT(elos[1] - elos[2], Near(400));
}

TEST(JointFit, RecoversTheStrengthsOfThousandsOfPlayers) {
  constexpr int kPlayers = 3000;
  constexpr double kGames = 1e6;
  std::vector<Encounter> encounters;
  for (int player = 1; player < kPlayers; ++player) {
    for (const int gap : {1, 2, 10}) {
      if (gap > player) continue;
      encounters.push_back(
          {player, player - gap, kGames, kGames * ScoreOfElo(2 * gap)});
    }
  }
  const std::vector<double> ratings = ElosAboveFirst(kPlayers, encounters);
  for (int player = 0; player < kPlayers; ++player) {
    ASSERT_NEAR(ratings[player], 2 * player, 0.1);
  }
}

RC_GTEST_PROP(JointFit, EachPlayerIsExpectedToWinAboutWhatItWon, ()) {
  constexpr int kPlayers = 6;
  std::vector<Encounter> encounters;
  for (int player = 1; player < kPlayers; ++player) {
    for (int opponent = 0; opponent < player; ++opponent) {
      const double games = *rc::gen::element(0, 0, 2, 40, 5000);
      const double score = *rc::gen::element(0.0, 0.25, 0.5, 1.0);
      if (games > 0)
        encounters.push_back({player, opponent, games, games * score});
    }
  }
  const std::vector<double> ratings = ElosAboveFirst(kPlayers, encounters);
  std::vector<double> surplus(kPlayers);
  for (const Encounter& met : encounters) {
    const double expected =
        met.games * ScoreOfElo(ratings[met.player] - ratings[met.opponent]);
    surplus[met.player] += met.points - expected;
    surplus[met.opponent] -= met.points - expected;
  }
  // Each of the added draws can explain half a point.
  for (const double points : surplus)
    RC_ASSERT(std::abs(points) <= (kPlayers - 1) / 2.0);
}

}  // namespace
}  // namespace spar::rating
