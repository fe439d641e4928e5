#include <set>
#include <string>

#include "absl/strings/str_split.h"
#include "base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class SparPlay : public testing::Test {
 protected:
  // What `spar play` says to a person who types these lines.
  std::string Say(const std::string& arguments, const std::string& typed) {
    folder_.Write("typed", typed);
    const Finished finished =
        Process(folder_.path(), "/bin/sh",
                {"-c",
                 "exec \"$0\" play --seed 1 --backend libtorch --precision "
                 "float32 " +
                     arguments + " <typed",
                 SparBinary().string()})
            .Wait();
    EXPECT_EQ(finished.exit_status, 0) << finished.errors;
    return finished.output;
  }

  std::string Replayed(const std::string& file) {
    return OutputOf(folder_, {"replay", file, "--json"});
  }

  ScratchFolder folder_;
};

TEST_F(SparPlay, GivesMenAtDraughtsAndBackgammon) {
  Say("english --visits 1 --handicap 2", "11-15\nundo\nsave game.pdn\n");
  EXPECT_THAT(Replayed("game.pdn"),
              HasSubstr("B:W21,22,23,24,25,26,27,28,29,30:B1,"));
  EXPECT_THAT(Say("backgammon --ply 0 --handicap 3 --side second", ""),
              ContainsRegex("Spar (plays bar/|passes)"));
}

TEST_F(SparPlay, VariesItsOpeningAtDraughts) {
  std::string typed;
  for (int i = 0; i < 20; ++i) typed += "new\n";
  const std::string said = Say("english --visits 50 --side second", typed);
  std::set<std::string> openings;
  for (const std::string_view line : absl::StrSplit(said, '\n')) {
    if (line.starts_with("Spar plays")) openings.emplace(line);
  }
  EXPECT_GT(openings.size(), 1);
}

TEST_F(SparPlay, ShowsWhoOwnsTheBoardWhicheverSideIsToMove) {
  for (const char* side : {"black", "white"}) {
    const std::string said = Say(
        std::string("go9 --visits 1 --handicap 5 --side ") + side, "owners\n");
    EXPECT_THAT(said, ContainsRegex("\n 5( [.bB]){4} B( [.bB]){4}\n")) << said;
  }
}

TEST_F(SparPlay, TakesAGoMoveHoweverItIsTypedAndTakesItBack) {
  const std::string said =
      Say("go9 --visits 1",
          "undo\nc3\nundo\n G 7 \r\ng7\nz1\nhint\nsave game.sgf\n");
  EXPECT_THAT(said, HasSubstr("there is no move to take back"));
  EXPECT_THAT(said, HasSubstr("G7 is illegal"));
  EXPECT_THAT(said, HasSubstr("is not a point from A1 to J9"));
  EXPECT_THAT(said, HasSubstr("% to win"));
  EXPECT_THAT(Replayed("game.sgf"),
              ContainsRegex("\"final\":\"G7 [A-J][1-9]\""));
}

TEST_F(SparPlay, CountsAGameOfGoOnceBothHavePassed) {
  std::string passes;
  for (int i = 0; i < 60; ++i) passes += "p\n";
  const std::string said =
      Say("go5 --visits 8 --side white", passes + "save game.sgf\n");
  EXPECT_THAT(said, HasSubstr("You are White"));
  // All 25 points, less the komi of 7.
  EXPECT_THAT(said, HasSubstr("Spar wins by 18 points."));
  EXPECT_THAT(said, HasSubstr("the game is over"));
  EXPECT_THAT(Replayed("game.sgf"), HasSubstr("B+18"));
}

TEST_F(SparPlay, TheNetworkMovesFirstAfterAHandicap) {
  const std::string said = Say("go9 --visits 1 --handicap 2", "");
  EXPECT_THAT(said, HasSubstr("Spar plays"));
  EXPECT_THAT(said, HasSubstr("komi is 0.5"));
}

TEST_F(SparPlay, TakesADraughtsMoveByItsFirstSquareUnlessThatLeavesDoubt) {
  const std::string said =
      Say("english --visits 1",
          "11\n12\nsave a.pdn\nundo\n11 to 15\nresign\nsave b.pdn\n");
  EXPECT_THAT(said, ContainsRegex("11 could be 11-1[56] or 11-1[56]"));
  EXPECT_THAT(said, HasSubstr("You resign. Spar wins."));
  EXPECT_THAT(Must(ReadFile(folder_ / "a.pdn", 9999)), HasSubstr("1. 12-16"));
  EXPECT_THAT(Must(ReadFile(folder_ / "b.pdn", 9999)), HasSubstr("1. 11-15"));
}

TEST_F(SparPlay, AnEmptyLinePlaysTheOnlyMove) {
  EXPECT_THAT(Say("english --game english,fen=B:W15:B11", "\n"),
              HasSubstr("You win."));
}

TEST_F(SparPlay, TakingAPlayBackBringsNoNewDice) {
  const std::string first = Say("backgammon --ply 0", "moves\n");
  const Words parts = absl::StrSplit(first, "your move> ");
  const std::string play = parts.at(1).substr(0, parts[1].find_first_of(",\n"));

  const Words replies = absl::StrSplit(
      Say("backgammon --ply 0", play + "\nundo\n" + play + "\nsave game.mat\n"),
      "your move> ");
  EXPECT_THAT(replies.at(1), HasSubstr("Spar rolls"));
  EXPECT_EQ(replies.at(3), replies.at(1));
  EXPECT_GE(Field(Replayed("game.mat"), "moves"), 2);
}

TEST_F(SparPlay, EnterRollsAndADoubleIsAnsweredAndSaved) {
  const std::string game =
      "backgammon --game backgammon,cube=yes --ply 0 --handicap 1";
  const std::string said = Say(game, "\nundo\n31\ndouble\nsave game.mat\n");
  const Words replies = absl::StrSplit(said, "your move> ");
  EXPECT_THAT(replies.at(0), HasSubstr("Roll (Enter) or double?"));
  EXPECT_THAT(replies.at(3), HasSubstr("is not roll or double"));
  EXPECT_THAT(replies.at(4),
              HasSubstr("Spar takes.\n" + replies[1].substr(0, 11)));
  EXPECT_THAT(replies.at(4), HasSubstr("The cube is at 2, and O's"));
  EXPECT_EQ(Field(Replayed("game.mat"), "doubles"), 1);
}

TEST_F(SparPlay, OverwritesNoFileButItsOwnSaveOfTheGame) {
  folder_.Write("mine.sgf", "precious");
  const std::string said = Say(
      "go9 --visits 1", "save mine.sgf\nsave Game.sgf\nE5\nsave Game.sgf\n");
  EXPECT_THAT(said, HasSubstr("mine.sgf exists already"));
  EXPECT_THAT(said, Not(HasSubstr("Game.sgf exists already")));
  EXPECT_EQ(Must(ReadFile(folder_ / "mine.sgf", 99)), "precious");
  EXPECT_EQ(Field(Replayed("Game.sgf"), "moves"), 2);
}

TEST_F(SparPlay, RefusesWhatTheGameDoesNotHave) {
  for (const auto& [arguments, cause] :
       {std::pair<Words, std::string>{{"play", "go9", "--side", "red"},
                                      "give black, white"},
        {{"play", "english", "--handicap", "4"}, "must be from 0 to 3"},
        {{"play", "go9", "--game", "english"}, "the network plays go9"}}) {
    const Finished finished = Spar(folder_, arguments);
    EXPECT_EQ(finished.exit_status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace spar
