#include <string>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::backgammon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The rows begin at line 4.
std::string GameOf(const std::string& rows) {
  return " 7 point match\n Game 1\n Ann : 1     Bob : 2\n" + rows;
}

Tally TallyOf(const std::string& rows) {
  const MatchFile file = ReadText(GameOf(rows));
  EXPECT_THAT(file.errors, IsEmpty());
  return file.games.at(0).tally.value();
}

std::string ErrorIn(const std::string& rows) {
  return ReadText(GameOf(rows)).errors.at(0);
}

TEST(MatReader, ReadsAByteOrderMarkLatin1AndWindowsLineEnds) {
  const MatchFile file = ReadText(
      "\xEF\xBB\xBF; [Event \"Caf\xE9\"]\r\n\r\n 3 point match\r\n\r\n"
      " Game 1\r\n Ren\xE9 L : 0\tgtp:x : 2\r\n  1)\t\t\t31: 8/5 6/5\r\n");
  const Record& game = file.games.at(0);
  EXPECT_EQ(game.game->name(), "backgammon,match=3");
  EXPECT_EQ(game.first_player, "René L");
  EXPECT_EQ(game.second_player, "gtp:x");
  EXPECT_THAT(game.tags, ElementsAre(Tag{"Event", "Café"}));
  game.start->Play(game.moves.at(0));
  EXPECT_EQ(game.start->turn(), Turn::kSecond);
  EXPECT_EQ(game.result, "*");
  EXPECT_EQ(game.tally->final, "sGfwATDgc/ABMA");
}

TEST(MatReader, RefusesALineOrAGameThatIsPastItsLimit) {
  const std::string tabs(10'000, '\t');
  EXPECT_THAT(ErrorIn("1) 31: 8/5 6/5" + tabs + "Doubles"),
              HasSubstr("4: game 1: a line has at most 10000 bytes"));
  EXPECT_EQ(TallyOf("; a comment" + tabs + "\n1) 31: 8/5 6/5").plays, 1);

  std::string rows;
  for (int i = 0; i < 10'000; ++i) rows += "Wins 1\n";
  EXPECT_EQ(TallyOf(rows).points, 1);
  EXPECT_THAT(ErrorIn(rows + "Wins 1"), HasSubstr("at most 10000 entries"));
}

TEST(MatReader, ATurnWithNoPlayCounts) {
  for (const std::string nothing : {"", " Cannot Move"}) {
    EXPECT_EQ(TallyOf("1) 21: 13/11 24/23   55: 6/1*(2) 8/3(2)\n"
                      "2) 66:" +
                      nothing + "   21: 13/10\n")
                  .plays,
              4);
  }
}

TEST(MatReader, ADropCostsTheCubeAsItStood) {
  const Tally tally = TallyOf(
      "1) 31: 8/5 6/5       Doubles => 2\n"
      "2) Takes             31: 8/5 6/5\n"
      "3) Doubles => 4      Drops\n");
  EXPECT_EQ(tally.points, 2);
  EXPECT_EQ(tally.ending, "drop");
  EXPECT_EQ(tally.doubles, 2);
  EXPECT_THAT(tally.score, ElementsAre(3, 2));
}

TEST(MatReader, ABeaverMayBeTakenByPlayingOn) {
  EXPECT_EQ(TallyOf("1) 31: 8/5 6/5       Doubles => 2\n"
                    "2) Beavers => 4      31: 8/5 6/5\n"
                    "3) Doubles => 8      Drops\n")
                .points,
            4);
}

TEST(MatReader, APlayerMayResignAfterTheRoll) {
  const Tally tally =
      TallyOf("1) 31: 8/5 6/5       21: ???\n      Wins 2 points\n");
  EXPECT_EQ(tally.plays, 1);
  EXPECT_EQ(tally.points, 2);
  EXPECT_EQ(tally.ending, "resign");
}

TEST(MatReader, AWrongPlayIsPlacedAndTheNextGameIsRead) {
  const MatchFile file =
      ReadText(GameOf("1) 31: 8/5 6/5   42: 8/4 6/4\n2) 52: 24/19 13/11\n"
                      " Game 2\n Ann : 1  Bob : 3\n1) 31: 8/5 6/5\n"));
  EXPECT_THAT(file.errors,
              ElementsAre("5: game 1, move 2: 24/19 13/11 is illegal with 52: "
                          "the opponent holds point 19"));
  EXPECT_EQ(file.games.at(0).number, 2);
  EXPECT_EQ(file.games.at(0).line, 6);
}

TEST(MatReader, ALostTurnIsBlamedWhereItWasLost) {
  EXPECT_EQ(
      ErrorIn("1) 31: 8/5 6/5   42:\n2) 21: 13/10\n"),
      "4: game 1, move 1: Bob did not play 42, though a checker could move");
}

TEST(MatReader, RefusesWhatCannotHaveHappened) {
  for (const auto& [rows, cause] : {
           std::pair{"1) 31: 8/5 6/5\n2) 21: 13/10", "Ann is not on roll"},
           {"1) 71: 13/5", "'71' is not a roll"},
           {"1) 33: 8/5(2) 6/3(2)", "only the book's rules"},
           {"1) 31: 8/5 6/5   Takes", "Bob has not been doubled"},
           {"1) 31: 8/5 6/5   Doubles\n2) 21: 13/10", "has no answer"},
           {"1) 31: 8/5 6/5   Doubles\n2) Drops   21: 13/10", "already over"},
           {"1) 31: 8/5 6/5   Doubles\n2) Drops\n Wins 1", "Ann, who lost"},
           {"1) 31: 8/5 6/5   Wins 99999999 points", "cannot be worth"},
           {"1) Shrugs", "'Shrugs' is not like"},
       }) {
    EXPECT_THAT(ErrorIn(rows), HasSubstr(cause));
  }
}

TEST(MatReader, RefusesABadHeading) {
  for (const auto& [text, cause] : {
           std::pair{"3 point match\nGame 1\nA : 3  B : 0", "begins at 3-0"},
           {"100 point match\nGame 1\nA : 0  B : 0", "1 to 99 points"},
           {"3 point match\nGame 1\n1) 31: 8/4", "scores are missing"},
           {"; [Variation \"NackGammon\"]\n1 point match\nGame 1",
            "this is NackGammon"},
       }) {
    EXPECT_THAT(ReadText(text).errors, ElementsAre(HasSubstr(cause)));
  }
}

TEST(MatReader, TheCallersRulesOverrideTheFiles) {
  const std::string text = GameOf("1) 33: 8/5(2) 6/3(2)");
  EXPECT_THAT(
      ReadText(text, {.game = Must(MakeGame("backgammon,rules=book"))}).errors,
      IsEmpty());
  EXPECT_THAT(ReadText(text, {.game = Must(MakeGame("go9"))}).errors,
              ElementsAre(HasSubstr("this is backgammon, not go9")));
}

TEST(MatReader, ReadsFilesThatWereJoinedWithTheirByteOrderMarks) {
  const std::string one =
      "\xEF\xBB\xBF; [Event \"x\"]\n" + GameOf("  1) 31: 8/5 6/5\n");
  EXPECT_EQ(ReadText(one + one).games.size(), 2);
}

}  // namespace
}  // namespace spar::backgammon
