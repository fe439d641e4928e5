#include "games/backgammon/bear_off.h"

#include <algorithm>
#include <vector>

#include "games/backgammon/features.h"
#include "games/backgammon/plays.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/boards.h"

namespace spar::backgammon {
namespace {

class BearOffTest : public testing::Test {
 protected:
  BearOffTest() { Must(BearOffTable().Open({})); }

  static float Wins(const Board& board) {
    if (board.enemy[kOff] == kCheckers) return 0;
    const auto chances = BearOffOutcome({}, board).value().chances;
    return chances[0] + chances[1] + chances[2];
  }
};

TEST_F(BearOffTest, LastRollsHaveTheOddsOfTheBooks) {
  for (const auto& [men, ways] : {std::pair<Men, int>{{{6, 1}}, 27},
                                  {{{5, 1}, {2, 1}}, 19},
                                  {{{2, 2}}, 26},
                                  {{{6, 2}}, 4},
                                  {{{1, 4}}, 6}}) {
    EXPECT_NEAR(Wins(BoardOf(men, {{1, 1}})), ways / 36.0, 1e-6);
  }
}

TEST_F(BearOffTest, ThreeRollsAgainstThreeWin78Point8PerCent) {
  EXPECT_NEAR(Wins(BoardOf({{1, 6}}, {{1, 6}})), 0.7878, 1e-4);
}

// Only a 6, 51, 42, 22 and 33 bear one off from the 6-point.
TEST_F(BearOffTest, AGammonIsLostUnlessTheRollBearsOneOff) {
  const Board board = BoardOf({{6, 15}}, {{1, 1}});
  const auto chances = BearOffOutcome({}, board).value().chances;
  EXPECT_NEAR(chances[OutcomeOf(-1)], 17.0 / 36, 1e-6);
  EXPECT_NEAR(chances[OutcomeOf(-2)], 19.0 / 36, 1e-6);
  EXPECT_EQ(
      BearOffOutcome({.book = true}, board).value().chances[OutcomeOf(-1)], 1);
}

TEST_F(BearOffTest, KnowsNothingUntilBothSidesAreHome) {
  EXPECT_FALSE(BearOffOutcome({}, BoardOf({{7, 1}}, {{1, 1}})));
  EXPECT_FALSE(BearOffOutcome({}, BoardOf({{1, 1}}, {{7, 1}})));
}

// The play that needs the fewest rolls is not quite always the one that wins
// most often.
TEST_F(BearOffTest, AgreesWithTheBestPlayOfEachRoll) {
  Random random(1);
  std::vector<Move> room(kMaxPlays);
  constexpr int kTrials = 300;
  double gain = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Men own;
    Men enemy;
    for (int i = random.Below(kCheckers); i >= 0; --i) {
      ++own[1 + random.Below(kHomePoints)];
      ++enemy[1 + random.Below(kHomePoints)];
    }
    const Board board = BoardOf(own, enemy);
    float mean = 0;
    for (int roll = 0; roll < 36; ++roll) {
      float best = 0;
      for (const Move play :
           ListPlays(board, {1 + (roll / 6), 1 + (roll % 6)}, room))
        best = std::max(best, 1 - Wins(After(board, play).Turned()));
      mean += best / 36;
    }
    EXPECT_THAT(mean - Wins(board),
                testing::AllOf(testing::Gt(-1e-5), testing::Lt(0.01)))
        << FormatPositionId(board);
    gain += (mean - Wins(board)) / kTrials;
  }
  EXPECT_LT(gain, 1e-4);
}

}  // namespace
}  // namespace spar::backgammon
