#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::backgammon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(BackgammonSgf, ReadsTheMainLinePastCommentsAndVariations) {
  const MatchFile file = ReadText(
      "(;GM[6]PW[A\\]n]PB[Ren\xE9]MI[length:5][ws:1][bs:2]RE[B+2Resign]\r\n"
      "(;B[31qtst]C[a (good) one; \\]])(;B[31ad];W[21mj]))");
  const Record& game = file.games.at(0);
  EXPECT_EQ(game.first_player, "A]n");
  EXPECT_EQ(game.second_player, "René");
  EXPECT_EQ(game.result, "B+2R");
  EXPECT_EQ(game.tally->final, "sGfwATDgc/ABMA");
  EXPECT_THAT(game.tally->score, ElementsAre(1, 4));
}

TEST(BackgammonSgf, AGameMayBeginWithASetUp) {
  const MatchFile file =
      ReadText("(;GM[6];PL[W]AE[a:y]AW[a][a]AB[x];CV[2];W[11azaz])");
  EXPECT_EQ(file.games.at(0).tally->points, 2);
  EXPECT_EQ(file.games.at(0).tally->ending, "out");
}

TEST(BackgammonSgf, ABadGameIsPlacedAndTheNextIsRead) {
  const MatchFile file = ReadText(
      "(;GM[6]\n;W[31hefe]\n;B[52af])\n(;GM[6]\n;W[31hefe]?)\n(;GM[6];W[21mj]"
      ")");
  EXPECT_THAT(file.errors,
              ElementsAre("3: game 1, move 2: 24/19 is illegal with 52: the "
                          "opponent holds point 19",
                          "5: game 2: '?' is out of place"));
  EXPECT_EQ(file.games.at(0).number, 3);
}

TEST(BackgammonSgf, RefusesWhatItCannotFollow) {
  for (const auto& [text, cause] : {
           std::pair{"(;GM[3];W[e2e4])", "backgammon GM[6]"},
           {"(;GM[6];W[31h])", "cannot read W[31h]"},
           {"(;GM[6]MI[length:x])", "cannot read MI"},
           {"(;GM[6]RU[Crawford:Nackgammon])", "variants"},
           {"(;GM[6];W[21mj];AE[a:y])", "in the middle"},
           {"(;GM[6];AW[a])", "16 checkers"},
           {"(;GM[6];W[21mj]", "( is never closed"},
           {"(;GM[6];W[21mj", "[ is never closed"},
           {"(;GM[6];W)", "no [value]"},
       }) {
    EXPECT_THAT(ReadText(text).errors, ElementsAre(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace spar::backgammon
