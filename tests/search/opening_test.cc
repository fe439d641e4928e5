#include "search/opening.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

TEST(Openings, ALopsidedKomiIsASixteenthToAHalfOfTheBoardEitherWay) {
  Openings openings(Must(MakeGame("go8")), {.lopsided_share = 0.5F});
  Random random(1);
  std::vector<float> lopsided;
  for (int i = 0; i < 1000; ++i) {
    const float points = openings.Next(random).odds.points;
    if (points == 0) continue;
    EXPECT_GE(std::abs(points), 4);
    lopsided.push_back(points);
  }
  EXPECT_NEAR(lopsided.size(), 500, 50);
  EXPECT_NEAR(std::ranges::min(lopsided), -31, 1);
  EXPECT_NEAR(std::ranges::max(lopsided), 31, 1);
}

TEST(Openings, AGameWithoutKomiGetsNoOdds) {
  Openings openings(Must(MakeGame("english")), {.lopsided_share = 1});
  Random random(1);
  EXPECT_EQ(openings.Next(random).odds, Odds());
}

// How many of 100 games of 30 moves, all with this end, are played again.
int Replays(const std::string& position) {
  const auto game = Must(MakeGame("go5"));
  const auto end = Must(game->ParsePosition(position + " pass pass"));
  std::vector<Move> moves(30);
  std::iota(moves.begin(), moves.end(), 0);
  Openings openings(game, {.seki_share = 0.25F});
  Random random(1);
  int replays = 0;
  for (int i = 0; i < 100; ++i) {
    openings.Finish(*end, {.points = 2}, moves);
    const Opening next = openings.Next(random);
    if (next.given.empty()) continue;
    ++replays;
    EXPECT_EQ(next.odds.points, 2);
    EXPECT_NEAR(next.length, 15, 5);
    EXPECT_EQ(next.given,
              std::vector(moves.begin(), moves.begin() + next.length));
  }
  return replays;
}

TEST(Openings, OnlyASekiIsPlayedAgainAndNoMoreOftenThanItsShare) {
  // The chains on the first two ranks share the liberties A1 and E1.
  EXPECT_EQ(Replays("black=B1,C1,D1,A3,B3,C3,D3,E3 white=A2,B2,C2,D2,E2"), 25);
  EXPECT_EQ(Replays("black=A3,B3,C3,D3,E3 white=A2,B2,C2,D2,E2"), 0);
  EXPECT_EQ(Replays("black=C3 white=C2"), 0);
}

}  // namespace
}  // namespace spar::search
