#include "games/backgammon/situation.h"

#include <string>
#include <utility>

#include "games/backgammon/ids.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

// GNU Backgammon 1.07 made the position IDs and match IDs from the XGIDs.

namespace spar::backgammon {
namespace {

using ::testing::HasSubstr;

// Each side has a man on the bar.
std::string XgidWith(const std::string& fields) {
  return "XGID=aa---BD-B---dE--ac-e----AA:" + fields;
}

absl::StatusOr<Position> Pasted(const std::string& text,
                                const std::string& game = "backgammon") {
  const auto state = Must(MakeGame(game))->ParsePosition(text);
  if (!state.ok()) return state.status();
  return static_cast<const Position&>(**state);
}

TEST(BackgammonIds, EachFormGivesTheBoardAndDiceOfTheSideOnRoll) {
  for (const auto& [text, position] : {
           std::pair{"XGID=-b---BD-B---dE--ac-e----B-:0:0:1:62:0:0:0:0:10",
                     "4HPhATCwZ/ABMA:62"},
           {"XGID=-b---BD-B---dE--ac-e----B-:0:0:-1:26:0:0:0:0:10",
            "sGfwATDgc+EBMA:62"},
           {" -b---BD-B---dE--ac-e----B-:0:0:1:00:0:0:3:0\n", "4HPhATCwZ/ABMA"},
           {"xgid=--BBC----------------cbb--:2:1:1:11:9:12:3:0:10",
            "tgMAALYDAAAAAA:11"},
           {"4HPhATCwZ/ABMA:cAkLAAAAAAAE", "4HPhATCwZ/ABMA:62"},
           {"4HPhAVCwZ/ABUA:8AmgABAAIAAE", "4HPhAVCwZ/ABUA"},
       }) {
    EXPECT_EQ(Must(Pasted(text)).FormatPosition(), position) << text;
  }
}

TEST(BackgammonIds, TheScoreAndTheCubeFollowTheSideOnRoll) {
  const Situation expected = {.board = Must(ParsePositionId("sGfwAVDgc+EBUA")),
                              .dice = {3, 5},
                              .match_length = 7,
                              .own_score = 3,
                              .enemy_score = 2,
                              .cube = 2,
                              .owner = Situation::Owner::kRoller};
  EXPECT_EQ(Must(ParseXgid(XgidWith("1:-1:-1:35:2:3:0:7:10"))), expected);
  // With player 1 on roll, and then with player 0.
  for (const char* id : {"UYnuACAAGAAE", "AYHuADAAEAAE"}) {
    Situation read = Must(ParseMatchId(id, expected.board));
    std::swap(read.dice.first, read.dice.second);
    EXPECT_EQ(read, expected) << id;
  }
}

TEST(BackgammonIds, ADoubleLeavesTheDoublerOnRoll) {
  const Situation expected = {.board = Must(ParsePositionId("4HPhAVCwZ/ABUA")),
                              .match_length = 5,
                              .own_score = 1,
                              .enemy_score = 2,
                              .doubled = true};
  EXPECT_EQ(Must(ParseXgid(XgidWith("0:0:1:D:1:2:0:5:10"))), expected);
  EXPECT_EQ(Must(ParseMatchId("cBGgACAACAAE", expected.board)), expected);
}

TEST(BackgammonIds, GammonsCountByTheScoreAndTheCubeOfTheId) {
  const auto game = Must(MakeGame("backgammon"));
  const auto worth_of_gammon = [&](const std::string& fields) {
    const Position position = Must(Pasted(XgidWith(fields)));
    return game->RoundUtility(position, position, {.chances = {0, 1}});
  };
  EXPECT_EQ(worth_of_gammon("0:0:1:62:6:0:0:0:10"), 2);
  EXPECT_EQ(worth_of_gammon("0:0:1:62:6:0:1:7:10"), 1);
  EXPECT_GT(worth_of_gammon("0:0:1:62:5:0:0:7:10"), 1);
  EXPECT_EQ(worth_of_gammon("1:1:1:62:5:0:0:7:10"), 1);
}

TEST(BackgammonIds, TheCrawfordAndJacobyRulesAreRead) {
  EXPECT_TRUE(
      Must(Pasted(XgidWith("0:0:1:62:6:0:1:7:10"))).standing().crawford);
  EXPECT_TRUE(Must(Pasted(XgidWith("0:0:1:62:0:0:3:0:10"))).rules().jacoby);
  EXPECT_TRUE(Must(Pasted("DwAAAAwAAAAAAA:8AngAGAACAAA")).standing().crawford);
  EXPECT_TRUE(Must(Pasted("DwAAAAwAAAAAAA:cAkAAAAAAAAA")).rules().jacoby);
  EXPECT_FALSE(Must(Pasted("4HPhATCwZ/ABMA:cAkLAAAAAAAE")).rules().jacoby);
}

TEST(BackgammonIds, AMatchIdIsWrittenAsItWasRead) {
  for (const char* id :
       {"sGfwAVDgc+EBUA:UYnuACAAGAAE", "4HPhATCwZ/ABMA:cAkLAAAAAAAE",
        "DwAAAAwAAAAAAA:cAkAAAAAAAAA", "4HPhAVCwZ/ABUA:cBGgACAACAAE"}) {
    const Position read = Must(Pasted(id));
    EXPECT_EQ(SituationOf(Must(Pasted(*read.FormatInFull()))),
              SituationOf(read));
  }
  EXPECT_EQ(Must(Pasted(XgidWith("0:0:1:D:1:2:0:5:10"))).FormatInFull(),
            "4HPhAVCwZ/ABUA:cBGgACAACAAE");
}

TEST(BackgammonIds, AGameThatNamesAMatchTakesOnlyThatMatch) {
  const std::string seven = XgidWith("0:0:1:62:0:3:0:7:10");
  const Position book = Must(Pasted(seven, "backgammon,rules=book,match=7"));
  EXPECT_TRUE(book.rules().book);
  EXPECT_EQ(book.score(), (Score{0, 3}));
  EXPECT_THAT(ErrorOf(Pasted(seven, "backgammon,match=5")),
              HasSubstr("from a match to 7, not from backgammon,match=5"));
}

TEST(BackgammonIds, ABadOneIsRefusedWithItsCause) {
  for (const auto& [text, cause] : {
           std::pair<std::string, std::string>{"XGID=", "needs 10 fields"},
           {"XGID=-b--:0:0:1:62:0:0:0:0:10", "has 4 characters, not 26"},
           {"XGID=Ab---BD-B---dE--ac-e----A-:0:0:1:62:0:0:0:0:10",
            "character 1 of its board cannot be 'A'"},
           {"XGID=-b---BD-B---dE--ac-e----C-:0:0:1:62:0:0:0:0:10",
            "16 checkers"},
           {XgidWith("0:0:0:62:0:0:0:0:10"), "nobody is on roll"},
           {XgidWith("0:0:1:70:0:0:0:0:10"), "'70' is not a roll"},
           {XgidWith("99:0:1:62:0:0:0:0:10"), "its cube cannot be '99'"},
           {XgidWith("0:0:1:62:x:0:0:0:10"), "first score cannot be 'x'"},
           {XgidWith("0:0:1:62:7:0:0:7:10"), "to 7 is not played at 7-0"},
           {"4HPhATCwZ/ABMA:cAkLAAAAAAA", "is not a match ID"},
           {"4HPhATCwZ/ABMA:6-2", "is not a roll"},
           {"4HPhAVCwZ/ABUA:cASgACAAEAAE", "its game is over"},
       }) {
    EXPECT_THAT(ErrorOf(Pasted(text)), HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace spar::backgammon
