#include "rating/joint_ratings.h"

#include <cmath>
#include <vector>

#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "rating/elo.h"

namespace spar::rating {
namespace {

HeadToHead Met(int player, int opponent, const PairCounts& pairs) {
  return {player, opponent, PointsOf(pairs)};
}

// fastchess gives 55.58 +/- 27.65 Elo for these.
constexpr PairCounts kLongMatch = {34, 54, 63, 64, 75};

TEST(JointRatings, TwoPlayersGetTheResultOfTheirMatch) {
  const Rating gap =
      *JointRatings(2, std::vector{Met(1, 0, kLongMatch)}).RelativeTo(0)[1];
  EXPECT_NEAR(gap.elo, 55.58, 0.2);
  EXPECT_NEAR(gap.error95, 27.65, 0.1);
}

TEST(JointRatings, VariancesAddAlongAChainAndHalveOverTwoRoutes) {
  std::vector pairings = {Met(1, 0, kLongMatch), Met(3, 1, kLongMatch)};
  const JointRatings chain(4, pairings);
  const Rating link = *chain.RelativeTo(0)[1];
  EXPECT_NEAR(chain.RelativeTo(0)[3]->elo, 2 * link.elo, 0.01);
  EXPECT_NEAR(chain.RelativeTo(0)[3]->error95, std::sqrt(2) * link.error95,
              0.01);

  pairings.push_back(Met(2, 0, kLongMatch));
  pairings.push_back(Met(3, 2, kLongMatch));
  EXPECT_NEAR(JointRatings(4, pairings).RelativeTo(0)[3]->error95, link.error95,
              0.1);
}

// Each beats the next by 191 Elo, which no three ratings explain.
TEST(JointRatings, GapsThatDoNotAddUpWidenTheIntervals) {
  constexpr PairCounts kAhead = {0, 0, 100, 0, 100};
  const JointRatings circle(
      3, std::vector{Met(0, 1, kAhead), Met(1, 2, kAhead), Met(2, 0, kAhead)});
  EXPECT_NEAR(circle.RelativeTo(1)[0]->elo, 0, 1e-3);
  EXPECT_GT(circle.RelativeTo(1)[0]->error95, 191);
}

TEST(JointRatings, PairsThatCancelOutAreStrongerEvidenceOfEquality) {
  const auto error = [](const PairCounts& pairs) {
    return JointRatings(2, std::vector{Met(0, 1, pairs)})
        .RelativeTo(1)[0]
        ->error95;
  };
  EXPECT_NEAR(error({250, 0, 500, 0, 250}) / error({0, 250, 500, 250, 0}), 2,
              0.02);
}

TEST(JointRatings, ASweepIsWorthOneMoreDrawnGame) {
  const JointRatings ratings(2, std::vector{Met(0, 1, {0, 0, 0, 0, 10})});
  EXPECT_NEAR(ratings.RelativeTo(1)[0]->elo, 400 * std::log10(20.5 / 0.5), 0.1);
}

TEST(JointRatings, AnAnchorThatEveryoneSweepsDoesNotFlattenTheRest) {
  constexpr int kLast = 100;
  std::vector<HeadToHead> pairings;
  for (int player = 2; player <= kLast; ++player) {
    pairings.push_back(Met(player, player - 1, {2, 0, 5, 0, 3}));
  }
  const double apart =
      JointRatings(kLast + 1, pairings).RelativeTo(1)[kLast]->elo;
  for (int player = 1; player <= kLast; ++player) {
    pairings.push_back(Met(player, 0, {0, 0, 0, 0, 5}));
  }
  EXPECT_NEAR(
      JointRatings(kLast + 1, pairings).RelativeTo(1)[kLast]->elo / apart, 1,
      0.03);
}

TEST(JointRatings, ARoutAtBackgammonLeavesOtherIntervalsAlone) {
  std::vector pairings = {Met(0, 1, {3, 0, 4, 0, 3})};
  const double before = JointRatings(3, pairings).RelativeTo(1)[0]->error95;
  pairings.push_back(
      {0, 2, PointsOf(PointCounts{0, 0, 0, 0, 0, 0, 0, 0, 50, 0, 90, 0, 60})});
  const JointRatings ratings(3, pairings);
  EXPECT_NEAR(ratings.RelativeTo(1)[0]->error95, before, 0.01);
  EXPECT_GT(ratings.RelativeTo(2)[0]->elo, 800);
  EXPECT_LT(ratings.RelativeTo(2)[0]->elo, kEloLimit);
}

TEST(JointRatings, NothingIsSaidOfPlayersWhoAreNotLinked) {
  const JointRatings ratings(
      5, std::vector{Met(0, 1, kLongMatch), Met(2, 3, kLongMatch),
                     Met(1, 2, {}), Met(4, 4, kLongMatch)});
  EXPECT_FALSE(ratings.RelativeTo(2)[1]);
  EXPECT_FALSE(ratings.RelativeTo(0)[3]);
  EXPECT_FALSE(ratings.RelativeTo(2)[0]);
  EXPECT_NEAR(ratings.RelativeTo(2)[3]->elo, -55.58, 0.2);
  EXPECT_EQ(ratings.RelativeTo(4)[4]->error95, 0);
  EXPECT_FALSE(JointRatings(2, {}).RelativeTo(0)[1]);
}

RC_GTEST_PROP(JointRatings, EveryViewOfAnyResultsAgrees, ()) {
  constexpr int kPlayers = 6;
  const auto any_player = rc::gen::inRange(0, kPlayers);
  std::vector<HeadToHead> pairings;
  std::vector<HeadToHead> reversed;
  for (int i = *rc::gen::inRange(0, 20); i > 0; --i) {
    PointCounts counts = {};
    for (int bins = 0; bins < 2; ++bins) {
      counts[*rc::gen::element(0, 4, 6, 7, 8, 8, 12)] +=
          *rc::gen::element(0, 1, 3, 5000);
    }
    const HeadToHead met = {*any_player, *any_player, PointsOf(counts)};
    pairings.push_back(met);
    reversed.push_back({met.opponent, met.player, met.points.Reversed()});
  }
  const JointRatings ratings(kPlayers, pairings);
  const int anchor = *any_player;
  const auto anchored = JointRatings(kPlayers, reversed).RelativeTo(anchor);

  for (int player = 0; player < kPlayers; ++player) {
    const auto gap = ratings.RelativeTo(anchor)[player];
    RC_ASSERT(gap.has_value() == anchored[player].has_value());
    if (!gap) continue;
    RC_ASSERT(std::abs(gap->elo) < 2 * kEloLimit * kPlayers);
    RC_ASSERT(gap->error95 < kEloLimit * kPlayers);
    RC_ASSERT(std::abs(gap->elo - anchored[player]->elo) < 1e-3);
    RC_ASSERT(std::abs(gap->error95 - anchored[player]->error95) < 1e-3);
    const Rating back = *ratings.RelativeTo(player)[anchor];
    RC_ASSERT(std::abs(gap->elo + back.elo) < 1e-3);
    RC_ASSERT(std::abs(gap->error95 - back.error95) < 1e-3);
  }
}

}  // namespace
}  // namespace spar::rating
