#include <string>

#include "engine/analysis/analysis.h"
#include "engine/analysis/review.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gammon_network.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::engine {
namespace {

using ::testing::FloatNear;

// The side on roll bears off with 26 rolls of the 36, or else loses.
const std::string kLastRoll = "XGID=--B---------------------a-:";
// Six checkers on each ace point.
const std::string kThreeRolls = "XGID=-F----------------------f-:";

class CubeDecisionTest : public testing::Test {
 protected:
  CubeDecisionTest() { Must(game_->endgame_tables()->Open({})); }

  Analyst At(int ply) const {
    return {game_,
            GammonNetwork(),
            {search::SearchLimits::kEndless, absl::InfiniteDuration(), ply}};
  }
  Analysis Analysed(const std::string& id, int ply = 2) const {
    return Must(Analyse(At(ply), *Must(game_->ParsePosition(id)), id));
  }

  std::shared_ptr<const Game> game_ = Must(MakeGame("backgammon"));
};

TEST_F(CubeDecisionTest, ALastRollOf26WaysIsADoubleAndATake) {
  for (const char* cube : {"0:0", "2:1"}) {
    const Analysis analysis = Analysed(kLastRoll + cube + ":1:00:0:0:0:0:10");
    ASSERT_TRUE(analysis.cube);
    EXPECT_THAT(*analysis.cube,
                testing::FieldsAre(FloatNear(16.0 / 36, 1e-5),
                                   FloatNear(32.0 / 36, 1e-5), 1));
    EXPECT_EQ(analysis.moves.at(0).name, "double");
    EXPECT_TRUE(analysis.exact);
  }
  const Analysis answer = Analysed(kLastRoll + "0:0:1:D:0:0:0:0:10");
  EXPECT_EQ(answer.moves.at(0).name, "take");
  EXPECT_NEAR(answer.merit(), -32.0 / 36, 1e-5);
  EXPECT_NEAR(answer.cube.value().no_double, 16.0 / 36, 1e-5);
}

TEST_F(CubeDecisionTest, AThreeRollPositionIsAPass) {
  EXPECT_EQ(Analysed(kThreeRolls + "0:0:1:00:0:0:0:0:10").moves.at(0).name,
            "double");
  EXPECT_EQ(Analysed(kThreeRolls + "0:0:1:D:0:0:0:0:10").moves.at(0).name,
            "drop");
}

// With 27.8%, the take points are about 22% and 36%.
TEST_F(CubeDecisionTest, TheScoreMovesTheTakePoint) {
  EXPECT_EQ(Analysed(kLastRoll + "0:0:1:D:0:5:0:7:10").moves.at(0).name,
            "take");
  EXPECT_EQ(Analysed(kLastRoll + "0:0:1:D:5:0:0:7:10").moves.at(0).name,
            "drop");
}

TEST_F(CubeDecisionTest, AGammonIsTooGoodToDoubleButForTheJacobyRule) {
  const std::string gammon = "XGID=-B-----------------o------:0:0:1:00:0:0:";
  for (const int ply : {0, 2}) {
    const Analysis plain = Analysed(gammon + "0:0:10", ply);
    EXPECT_EQ(plain.moves.at(0).name, "roll");
    EXPECT_NEAR(plain.cube.value().no_double, 2, 1e-5);
    EXPECT_EQ(Analysed(gammon + "1:0:10", ply).moves.at(0).name, "double");
  }
}

TEST_F(CubeDecisionTest, TheTrailerDoublesAtOnceAfterTheCrawfordGame) {
  const std::string start = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:";
  EXPECT_EQ(Analysed(start + "2:6:0:7:10", 0).moves.at(0).name, "double");
  EXPECT_FALSE(Analysed(start + "2:6:1:7:10", 0).cube);
  EXPECT_FALSE(Analysed(start + "6:2:0:7:10", 0).cube);
}

TEST_F(CubeDecisionTest, APlayIsWorthLessWhereTheOtherSideOwnsTheCube) {
  const auto merit = [&](const std::string& owner) {
    return Analysed(kThreeRolls + "1:" + owner + ":1:21:0:0:0:0:10").merit();
  };
  EXPECT_GT(merit("1"), merit("-1") + 0.05);
}

TEST_F(CubeDecisionTest, AReviewJudgesAMissedDoubleAWrongDropAndTheLuck) {
  const backgammon::MatchFile file = backgammon::ReadText(
      "(;GM[6];AE[a:y]AW[b][b]AB[x];W[21bzba];B[double];W[take];B[21xz])"
      "(;GM[6];AE[a:y]AW[b][b]AB[x];W[double];B[drop])");
  Analyst analyst = At(2);
  analyst.game = file.games.at(0).game;
  const Review missed = Must(ReviewGame(analyst, file.games.at(0), 1));
  ASSERT_EQ(missed.moves.size(), 5);
  EXPECT_EQ(missed.moves[0].best().name, "double");
  EXPECT_NEAR(missed.moves[0].loss(), 16.0 / 36, 1e-5);
  EXPECT_NEAR(missed.moves[1].luck.value(), -1 - (16.0 / 36), 1e-5);
  EXPECT_NEAR(missed.moves[3].loss(), 1, 1e-5);
  const Review dropped = Must(ReviewGame(analyst, file.games.at(1), 1));
  EXPECT_EQ(dropped.moves.at(0).loss(), 0);
  EXPECT_NEAR(dropped.moves.at(1).loss(), 4.0 / 36, 1e-5);
}

}  // namespace
}  // namespace spar::engine
