#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gtp/gtp_session.h"
#include "tests/support/scratch_folder.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> VerticesOf(const std::string& reply) {
  return absl::StrSplit(reply.substr(1), absl::ByAnyChar(" \n"),
                        absl::SkipEmpty());
}

TEST(GtpHandicap, FixedStonesAreThoseOfTheSpecificationAndCannotBeUndone) {
  GtpSession session;
  EXPECT_THAT(VerticesOf(session.Last("boardsize 19\nfixed_handicap 5")),
              testing::UnorderedElementsAre("D4", "Q16", "D16", "Q4", "K10"));
  EXPECT_EQ(session.Last("undo"), "? cannot undo");
  EXPECT_EQ(session.Last("play W K10"), "? illegal move");
  EXPECT_EQ(session.Last("clear_board\nplay W K10"), "=");
}

TEST(GtpHandicap, FailsInTheProtocolsWords) {
  GtpSession session;
  for (const char* command :
       {"fixed_handicap 1", "fixed_handicap 10", "place_free_handicap 1",
        "place_free_handicap 81"})
    EXPECT_EQ(session.Last(command), "? invalid number of stones") << command;
  for (const std::string list : {"", "A1", "A1 A1", "A1 pass", "A1 T19"})
    EXPECT_EQ(session.Last("set_free_handicap " + list), "? bad vertex list");
  EXPECT_EQ(session.Last("set_free_handicap A1 x"), "? syntax error");
  EXPECT_EQ(session.Last("set_free_handicap A1 b2"), "=");
  for (const char* command :
       {"fixed_handicap 2", "place_free_handicap 2", "set_free_handicap C3 D4"})
    EXPECT_EQ(session.Last(command), "? board not empty") << command;
}

TEST(GtpHandicap, FreeStonesFillAtMostAQuarterOfTheBoard) {
  GtpSession session;
  const auto placed = VerticesOf(session.Last("place_free_handicap 12"));
  EXPECT_EQ(placed.size(), 12);
  EXPECT_THAT(VerticesOf(session.Last("final_status_list alive")),
              testing::UnorderedElementsAreArray(placed));
  EXPECT_EQ(
      VerticesOf(session.Last("clear_board\nplace_free_handicap 80")).size(),
      20);
}

TEST(GtpHandicap, WhiteGetsThePointsThatTheRulesGiveForIt) {
  GtpSession session;
  EXPECT_EQ(session.Last("komi 0.5\nfixed_handicap 3\nfinal_score"),
            "= B+80.5");
  EXPECT_EQ(session.Last("kgs-rules chinese\nfinal_score"), "= B+77.5");
  EXPECT_EQ(session.Last("kgs-rules aga\nfinal_score"), "= B+78.5");
  EXPECT_EQ(session.Last("kgs-rules japanese\nfinal_score"), "= B+77.5");
}

TEST(GtpHandicap, ARowOfPlaysIsOneOnlyIfAGameFollows) {
  const auto record_of = [](const std::string& colours) {
    GtpSession session;
    session.Send("kgs-rules chinese\nkomi 0.5");
    for (int i = 0; i < std::ssize(colours); ++i) {
      session.Send(absl::StrCat("play ", colours.substr(i, 1), " ",
                                std::string(1, "ACEG"[i % 4]),
                                1 + (2 * (i / 4))));
    }
    return session.Last("printsgf");
  };
  for (const char* game : {"BBB", "BBBWBW", "BBBWBWBWBWBWBWW"})
    EXPECT_THAT(record_of(game), HasSubstr("HA[3]")) << game;
  for (const char* set_up : {"BBBWW", "BBBWBBW", "BBWBWW"})
    EXPECT_THAT(record_of(set_up), testing::Not(HasSubstr("HA["))) << set_up;
}

TEST(GtpPlay, TakesWhatAnyUsualRulesAllowAndSavesAGameThatLoads) {
  const ScratchFolder folder;
  const std::string file = folder / "game.sgf";
  for (const std::string& game :
       {Must(ReadFile("tests/fixtures/reported/triple-ko.gtp", 1000)),
        std::string(
            "play B A1\nplay W B1\nplay W B2\nplay W A3\nplay B A2\n")}) {
    GtpSession session;
    EXPECT_THAT(
        session.Send(absl::StrCat("kgs-rules aga\n", game, "printsgf ", file)),
        testing::Not(HasSubstr("?")));
    EXPECT_EQ(GtpSession().Last("loadsgf " + file + "\nshowboard"),
              session.Last("showboard"));
  }
}

TEST(GtpPlay, RefusesWhatNoRulesAllow) {
  GtpSession session;
  session.Send("play B A2\nplay B B1");
  EXPECT_EQ(session.Last("play W A1"), "? illegal move");
  EXPECT_EQ(session.Last("play W B2\nplay W C1\nplay W A1"), "=");
  EXPECT_EQ(session.Last("play B B1"), "? illegal move");
}

TEST(GtpSgf, LoadsThePositionBeforeAMove) {
  const ScratchFolder folder;
  const std::string file =
      folder.Write("a.sgf", "(;SZ[3]KM[0.5]AB[aa];B[ba];B[ca];W[cc];B[ab])");
  GtpSession session;
  EXPECT_EQ(session.Last("loadsgf " + file + " 4\nshowboard"),
            "= \n   A B C\n 3 X X X 3\n 2 . . . 2\n 1 . . O 1\n   A B C");
  EXPECT_EQ(session.Last("final_score"), "= B+1.5");
  EXPECT_EQ(session.Last("undo\nundo\nundo\nfinal_status_list alive"), "= A3");
  EXPECT_EQ(session.Last("undo"), "? cannot undo");
  EXPECT_THAT(session.Last("loadsgf " + file + "\nshowboard"),
              HasSubstr("\n 2 X . . 2\n"));
}

TEST(GtpSgf, AFileThatCannotBeLoadedChangesNothing) {
  const ScratchFolder folder;
  GtpSession session;
  const std::string before = session.Last("play B E5\nprintsgf");
  for (const std::string file :
       {folder / "missing.sgf", folder.Write("a.sgf", "(;SZ[5];B[aa];W[aa])"),
        folder.Write("b.pdn", "[GameType \"21\"]\n1. 11-15 *")}) {
    EXPECT_EQ(session.Last("loadsgf " + file), "? cannot load file");
    EXPECT_THAT(session.warnings, HasSubstr(file));
  }
  EXPECT_EQ(session.Last("printsgf"), before);
}

TEST(GtpSgf, WhatItPrintsItLoads) {
  const ScratchFolder folder;
  const std::string file = folder / "game.sgf";
  GtpSession session;
  const std::string questions = "showboard\nfinal_score";
  session.Send(
      "boardsize 13\nkomi -2.5\nkgs-rules japanese\nfixed_handicap 2\n"
      "play W C3\nplay W pass\nplay W K4\nplay B G7\nplay B G8");
  EXPECT_EQ(session.Last("printsgf " + file), "=");
  EXPECT_EQ(session.Send("printsgf"),
            absl::StrCat("= ", Must(ReadFile(file, 1000)), "\n"));
  GtpSession other;
  EXPECT_EQ(other.Last("loadsgf " + file), "=");
  EXPECT_EQ(other.Send(questions), session.Send(questions));
}

TEST(GtpRecords, AMoveNumberCountsThroughEditsOfTheBoard) {
  const ScratchFolder folder;
  const std::string file =
      folder.Write("a.sgf", "(;SZ[9];B[ee];W[cc];B[gg];AE[cc];W[cd];B[gc])");
  GtpSession session;
  EXPECT_THAT(
      session.Last("loadsgf " + file + " 2\nprintsgf"),
      testing::AllOf(HasSubstr(";B[ee]"), testing::Not(HasSubstr("cc"))));
  EXPECT_THAT(
      session.Last("loadsgf " + file + " 5\nprintsgf"),
      testing::AllOf(HasSubstr(";W[cd]"), testing::Not(HasSubstr("gc"))));
}

TEST(GtpRecords, ASavedHandicapGameKeepsItsScore) {
  const ScratchFolder folder;
  const std::string file = folder / "a.sgf";
  GtpSession session({}, MajorityTakesAll);
  EXPECT_EQ(session.Last("komi 0.5\nkgs-rules chinese\nfixed_handicap 4\n"
                         "printsgf " +
                         file + "\nfinal_score"),
            "= B+76.5");
  EXPECT_EQ(session.Last("kgs-rules aga\nloadsgf " + file + "\nfinal_score"),
            "= B+76.5");
}

TEST(GtpRecords, AFilesHandicapEarnsItsPointsOnce) {
  const ScratchFolder folder;
  for (const auto& [rest, score] : {
           std::pair{"RU[Chinese]HA[3]AB[cc][gc][cg]", "= B+77.5"},
           {"RU[Chinese];B[cc];B[gc];B[cg]", "= B+77.5"},
           {"RU[Chinese]HA[3];B[cc];W[];B[gc];W[];B[cg]", "= B+77.5"},
           {"RU[AGA]HA[3]", "= B+78.5"},
           {"RU[NZ]HA[3]", "= B+80.5"},
       }) {
    const std::string file =
        folder.Write("a.sgf", absl::StrCat("(;SZ[9]KM[0.5]", rest, ")"));
    GtpSession session({}, MajorityTakesAll);
    EXPECT_EQ(session.Last(absl::StrCat("kgs-rules chinese\nloadsgf ", file,
                                        "\nfinal_score")),
              score)
        << rest;
  }
}

TEST(GtpRecords, NamingAFilesKomiAndRulesAgainChangesNothing) {
  const ScratchFolder folder;
  const std::string load =
      "loadsgf " +
      folder.Write("a.sgf", "(;SZ[9]KM[0.5]RU[Chinese]HA[3])").string();
  GtpSession session({}, MajorityTakesAll);
  EXPECT_EQ(session.Last(load + "\nkgs-rules chinese\nfinal_score"),
            "= B+77.5");
  EXPECT_EQ(session.Last(load + "\nkomi 0.5\nfinal_score"), "= B+77.5");
}

TEST(GtpRecords, AHandicapThatCameAsMovesIsSavedAsOne) {
  const ScratchFolder folder;
  const std::string file = folder / "a.sgf";
  GtpSession session({}, MajorityTakesAll);
  EXPECT_THAT(session.Last("komi 0.5\nkgs-rules chinese\nplay B C3\nplay B G7\n"
                           "printsgf " +
                           file + "\nprintsgf"),
              testing::AllOf(HasSubstr("KM[0.5]RU[Chinese]"),
                             HasSubstr("HA[2]AB[gc][cg]")));
  EXPECT_EQ(GtpSession({}, MajorityTakesAll)
                .Last("loadsgf " + file + "\nfinal_score"),
            "= B+78.5");
}

TEST(GtpRecords, AKomiThatNoRecordCouldHoldIsRefused) {
  EXPECT_EQ(GtpSession().Last("komi 375"), "? unacceptable komi");
}

}  // namespace
}  // namespace spar::engine
