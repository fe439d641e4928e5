#include "games/backgammon/cube.h"

#include <array>
#include <string>
#include <vector>

#include "games/backgammon/match_equity.h"
#include "games/backgammon/position.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/boards.h"

namespace spar::backgammon {
namespace {

using ::testing::HasSubstr;

void PlayAll(Position& position, const std::vector<std::string>& moves) {
  for (const std::string& move : moves)
    position.Play(Must(position.ParseMove(move)));
}

// The side on roll has a gammon in hand.
Board LastCheckerAgainstFifteen() { return BoardOf({{1, 1}}, {{6, 15}}); }

TEST(CubeRules, AreNamedInOneOrderAndTheJacobyRuleIsForMoney) {
  EXPECT_EQ(Must(MakeGame("backgammon,match=7,cube=yes"))->name(),
            "backgammon,cube=yes,match=7");
  EXPECT_EQ(Must(MakeGame("backgammon,cube=no"))->name(), "backgammon");
  EXPECT_EQ(Must(MakeGame("backgammon,cube=yes,jacoby=yes"))->trained_as(),
            "backgammon");
  EXPECT_THAT(ErrorOf(MakeGame("backgammon,cube=2")), HasSubstr("'yes' or"));
  for (const char* name :
       {"backgammon,jacoby=yes", "backgammon,cube=yes,jacoby=yes,match=3"})
    EXPECT_THAT(ErrorOf(MakeGame(name)), HasSubstr("is for money"));
}

TEST(CubeRules, OnlyTheTakerMayRedouble) {
  Position game({.cube = true});
  PlayAll(game, {"31", "8/5 6/5", "double"});
  EXPECT_EQ(game.turn(), Turn::kFirst);
  EXPECT_THAT(ErrorOf(game.ParseMove("roll")), HasSubstr("take or drop"));
  PlayAll(game, {"take", "61", "13/7 8/7", "roll", "42", "8/4 6/4"});
  EXPECT_EQ(game.stake(), 2);
  EXPECT_EQ(game.turn(), Turn::kChance);
  PlayAll(game, {"53", "8/3 6/3", "double", "pass"});
  EXPECT_EQ(game.turn(), Turn::kOver);
  EXPECT_EQ(game.Result().score, 2);
}

TEST(CubeRules, UnderTheJacobyRuleAGammonNeedsATurnedCube) {
  const auto points = [](const Rules& rules, std::vector<std::string> moves) {
    Position game(rules, LastCheckerAgainstFifteen());
    moves.insert(moves.end(), {"21", "1/off"});
    PlayAll(game, moves);
    return game.Result().score;
  };
  EXPECT_EQ(points({.cube = true}, {"roll"}), 2);
  EXPECT_EQ(points({.cube = true, .jacoby = true}, {"roll"}), 1);
  EXPECT_EQ(points({.cube = true, .jacoby = true}, {"double", "take"}), 4);
}

TEST(CubeRules, NobodyDoublesInTheCrawfordGameAndOnlyTheTrailerAfterIt) {
  const Rules rules = {.cube = true, .match_length = 5};
  Position match(rules, LastCheckerAgainstFifteen(), Turn::kFirst,
                 {.score = {2, 0}});
  PlayAll(match, {"roll", "21", "1/off", "31", "8/5 6/5"});
  EXPECT_TRUE(match.standing().crawford);
  EXPECT_EQ(match.turn(), Turn::kChance);

  match = Position(rules, LastCheckerAgainstFifteen(), Turn::kSecond,
                   match.standing());
  PlayAll(match, {"21", "1/off", "13", "8/5 6/5"});
  EXPECT_EQ(match.score(), (Score{4, 2}));
  EXPECT_EQ(match.turn(), Turn::kChance);
  PlayAll(match, {"31", "8/5 6/5", "double", "drop"});
  EXPECT_EQ(match.score(), (Score{4, 3}));
  EXPECT_FALSE(match.standing().crawford);
}

TEST(CubeRules, ResigningCostsTheCubeTimesTheWorstLoss) {
  Position game({.cube = true});
  PlayAll(game, {"31", "8/5 6/5", "double"});
  EXPECT_EQ(game.PointsConcededBy(Turn::kFirst), 1);
  PlayAll(game, {"take"});
  EXPECT_EQ(game.PointsConcededBy(Turn::kFirst), 6);
}

// His take point is (L - 1/2) / (W + L + x/2), where a win is worth W and a
// loss L on average.
TEST(CubefulEquity, TakesForMoneyAtJanowskisPoint) {
  const auto points = [](int won) -> double { return won; };
  for (const double efficiency : {0.0, 0.68, 1.0}) {
    for (const float gammons : {0.0F, 0.4F}) {
      const auto wins = static_cast<float>((0.5 + gammons) /
                                           (2 + gammons + (efficiency / 2)));
      const Outcome outcome = {.chances = {0, 0, wins,
                                           (1 - wins) * (1 - gammons),
                                           (1 - wins) * gammons, 0}};
      EXPECT_NEAR(CubefulEquity({.doubling = true}, points, outcome, efficiency)
                      .With({2, Turn::kFirst}),
                  -1, 1e-3);
    }
  }
}

TEST(CubefulEquity, AtAnyScoreTheCubeIsAnAssetAndTheSidesAreAlike) {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const int length = random.Below(2) == 0 ? 7 : kMaxMatchLength;
    const Rules rules = {.cube = true, .match_length = length};
    const Score score = {random.Below(length), random.Below(length)};
    Outcome outcome;
    float total = 0;
    for (float& chance : outcome.chances)
      total += chance = random.Below(3) == 0 ? 0 : random.Uniform();
    outcome.chances[2 + random.Below(2)] += 0.01F;
    for (float& chance : outcome.chances) chance /= total + 0.01F;
    const int value = 2 << random.Below(3);
    const auto utility = [&](Turn owner, bool mirrored) {
      Position position(
          rules, Board(), Turn::kFirst,
          {mirrored ? Score{score[1], score[0]} : score, {value, owner}});
      position.Play(kNoDouble);
      Outcome seen = outcome;
      if (mirrored) std::ranges::reverse(seen.chances);
      return position.UtilityOf(position, seen);
    };
    const double owning = utility(Turn::kFirst, false);
    ASSERT_GE(owning, utility(Turn::kSecond, false) - 1e-5) << trial;
    ASSERT_NEAR(owning, -utility(Turn::kSecond, true), 1e-4) << trial;
  }
}

// The percentages of Neil Kazaross's table, which was rolled out with
// eXtreme Gammon 2.
TEST(MatchEquity, IsWithinAPointOfKazarossXg2) {
  const std::vector<std::vector<double>> by_trailer = {
      {32.3},
      {24.9, 40.1},
      {18.6, 33.1, 42.9},
      {15.8, 25.6, 35.2, 42.3},
      {11.3, 20.1, 28.9, 35.7, 43.4},
      {9.3, 15.8, 23.8, 30.1, 37.4, 43.7}};
  const std::array post_crawford = {48.8, 32.3, 31.0, 19.0, 18.1, 11.6};
  const MatchEquity& table = MatchEquity::With({.cube = true});
  for (int own = 2; own <= 7; ++own) {
    EXPECT_NEAR(100 * table.Chance(own, 1, /*post_crawford=*/true),
                post_crawford[own - 2], 1)
        << own;
    for (int enemy = 1; enemy < own; ++enemy) {
      EXPECT_NEAR(100 * table.Chance(own, enemy),
                  by_trailer[own - 2][enemy - 1], 1)
          << own << " " << enemy;
    }
  }
}

TEST(MatchEquity, MorePointsAreNeverWorthLessAtAnyScore) {
  for (const bool cube : {false, true}) {
    const MatchEquity& table = MatchEquity::With({.cube = cube});
    for (int own = 1; own <= kMaxMatchLength; ++own) {
      for (int enemy = 1; enemy <= kMaxMatchLength; ++enemy) {
        ASSERT_GT(table.Payoff(own, enemy, 1), table.Payoff(own, enemy, -1))
            << own << " " << enemy;
        for (int points = 1; points < 12; ++points) {
          ASSERT_GE(table.Payoff(own, enemy, points + 1),
                    table.Payoff(own, enemy, points))
              << own << " " << enemy << " " << points;
        }
      }
    }
  }
}

}  // namespace
}  // namespace spar::backgammon
