#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/draughts/pdn_records.h"

namespace spar::draughts {
namespace {

using ::testing::HasSubstr;

std::string GameOf(std::string_view text, const RecordOptions& options = {}) {
  return ReadFirst(text, options).game->name();
}

std::string FinalOf(std::string_view text) {
  return *ReadFirst(text).Final()->FormatPosition();
}

std::string ErrorIn(std::string_view text) {
  return ErrorOf(ReadAll(text).at(0));
}

TEST(PdnReader, TakesTheRulesFromTheTags) {
  EXPECT_EQ(GameOf(R"([GameType "20,W,10,10,N1,0"])"), "international");
  EXPECT_EQ(GameOf(R"([GameType "21"])"), "english");
  EXPECT_EQ(GameOf(R"([GameType "21"][Variant "Giveaway"])"), "losing");
  EXPECT_EQ(GameOf(R"([GameType "26"])"), "polish");
}

TEST(PdnReader, RefusesRulesThatSparDoesNotPlay) {
  EXPECT_THAT(ErrorIn("[A \"\"]\n[GameType \"25\"]"),
              HasSubstr("club.pdn:2: game 1: GameType 25, Russian draughts, is "
                        "not supported"));
  EXPECT_THAT(ErrorIn(R"([GameType "0"])"), HasSubstr("not supported"));
  EXPECT_THAT(ErrorIn(R"([GameType "21,B,10,10,N1,0"])"), HasSubstr("10x10"));
  EXPECT_THAT(ErrorIn(R"([GameType "20"][Variant "Antidraughts"])"),
              HasSubstr("losing game of international"));
}

TEST(PdnReader, AGivenGameOverridesTheTagsAndALikelyOneDoesNot) {
  const auto losing = Must(MakeGame("losing"));
  EXPECT_EQ(GameOf(R"([GameType "25"] 11-15)", {.game = losing}), "losing");
  EXPECT_EQ(GameOf(R"([GameType "21"] 11-15)", {.likely = losing}), "english");
  EXPECT_EQ(GameOf("11-15", {.likely = losing}), "losing");
  EXPECT_EQ(GameOf("32-28", {.likely = losing}), "international");
}

TEST(PdnReader, InfersTheRulesFromSquaresMovesAndResults) {
  EXPECT_EQ(GameOf("1. 11-15 22-18"), "english");
  EXPECT_EQ(GameOf("1. 32-28 19-23"), "international");
  EXPECT_EQ(GameOf("1. c3-d4 f6-g5"), "polish");
  EXPECT_EQ(GameOf("1. 22-18 11-15"), "polish");
  EXPECT_EQ(GameOf(R"([FEN "W:W33:B1"])"), "international");
  EXPECT_EQ(GameOf(R"([FEN "W:W30:B1"] 1-0)"), "english");
  EXPECT_EQ(GameOf(R"([FEN "W:W30:B1"] 2-0)"), "international");
  EXPECT_THAT(ErrorIn(R"([FEN "W:W20:B30"] *)"), HasSubstr("crowning row"));
  EXPECT_THAT(ErrorIn("1. 32-28 19-23 2. 31-27"),
              HasSubstr("must capture with 28x19 (read as international"));
}

TEST(PdnReader, TheFirstPlayerHasTheColourThatBegins) {
  const std::string names = R"([White "W"][Black "B"])";
  EXPECT_EQ(ReadFirst(names + "11-15").first_player, "B");
  EXPECT_EQ(ReadFirst(names + "32-28").first_player, "W");
  EXPECT_EQ(ReadFirst(names + "32-28").second_player, "B");
}

TEST(PdnReader, TheResultIsTheTagsOrElseTheTerminators) {
  EXPECT_EQ(ReadFirst(R"([Result "4-6"] 32-28 0-2)").result, "4-6");
  EXPECT_EQ(ReadFirst(R"([Result "*"] 32-28 0-2)").result, "0-2");
  EXPECT_EQ(ReadFirst("32-28").result, "*");
}

TEST(PdnReader, StartsFromAFenOrASetUp) {
  EXPECT_EQ(FinalOf(R"([FEN "W:W6:B20."] 1... 6-1)"), "B:WK1:B20");
  EXPECT_EQ(FinalOf(R"(/FEN "W:W6:B20"/ 6-1)"), "B:WK1:B20");
  EXPECT_EQ(FinalOf(R"([FEN "?:W6:B20"] 6-1)"), "B:WK1:B20");
  EXPECT_EQ(FinalOf(R"([FEN "?:W6:B20"] 20-24)"), "W:W6:B24");
  EXPECT_THAT(ErrorIn(R"(11-15 /FEN "W:W6:B20"/ 6-1)"), HasSubstr("set-up"));
}

TEST(PdnReader, NamesThePlaceOfABadMoveAndReadsOn) {
  const Records records = ReadAll(
      "[GameType \"20\"]\n[FEN \"W:WK4:B13,20,32,37\"]\n12. 4x15 *\n"
      "[FEN \"W:WK4:B13,20,32,37\"]\n4x27x38x15 *");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(ErrorOf(records[0]),
            "club.pdn:3: game 1, move 12: 4x15 could be 4x27x38x15 or "
            "4x31x42x15; write the squares in between");
  ASSERT_EQ(ErrorOf(records[1]), "no error");
  EXPECT_EQ(records[1]->number, 2);
  EXPECT_EQ(records[1]->line, 4);
  EXPECT_EQ(records[1]->Final()->FormatPosition(), "B:WK15:B37");
}

TEST(PdnReader, PlaysOnPastADrawButNotPastAWin) {
  std::string text = R"([FEN "B:WK32:BK1"])";
  for (int i = 0; i < 5; ++i) text += " 1-5 32-28 5-1 28-32";
  EXPECT_EQ(FinalOf(text + " 1-6"), "W:WK32:BK6");
  EXPECT_THAT(ErrorIn(R"([FEN "B:W14:B9"] 9x18 18-22)"),
              HasSubstr("after the end of the game"));
}

TEST(PdnReader, RefusesOtherRulesThatOnlyTheVariantNames) {
  EXPECT_THAT(ErrorOf(ReadAll("[Variant \"Frisian\"] 1. 32-28 *").at(0)),
              testing::HasSubstr("Frisian draughts is not supported"));
}

TEST(PdnReader, PlayStrategysEnglishHasTheFirstPlayerAtA1) {
  const std::string text =
      Must(ReadFile("tests/fixtures/reported/playstrategy.pdn", 1 << 10));
  for (const RecordOptions& options : {RecordOptions(),
                                       {.game = Must(MakeGame("english"))},
                                       {.likely = Must(MakeGame("polish"))}}) {
    Records games = ReadAll(text, options);
    ASSERT_EQ(games.size(), 2);
    const Record first = Must(std::move(games[0]));
    EXPECT_EQ(first.game->name(), "english");
    EXPECT_EQ(first.first_player, "First player");
    EXPECT_EQ(first.second_player, "Second player");
    EXPECT_EQ(first.FormatFinal(),
              "B:W15,21,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,20");
    EXPECT_EQ(Must(std::move(games[1])).FormatFinal(),
              "B:W12,20,21,25,26,28,29,30,31:B1,2,3,4,7,8,10,14");
  }
  EXPECT_EQ(
      FinalOf(
          R"([Variant "American/English"][FEN "W:Wc3,Ka1:Bb8:H0:F1"] c3-d4)"),
      "W:W32:BK4,15");
  EXPECT_THAT(ErrorIn(R"([Variant "American/English"] c3-e5)"),
              HasSubstr("c3-e5 is illegal"));
}

TEST(PdnReader, OtherAlgebraicGamesHaveWhiteAtA1) {
  EXPECT_EQ(FinalOf(R"([GameType "21"] f6-e5)"),
            FinalOf(R"([GameType "21"] 11-15)"));
  EXPECT_EQ(GameOf("c3-d4", {.likely = Must(MakeGame("english"))}), "polish");
}

TEST(PdnReader, AVariantIsPlayedOrRefusedByName) {
  const auto game = [](const char* variant, const char* move) {
    return absl::StrCat(R"([P1 "Ann"][Variant ")", variant, "\"] ", move);
  };
  EXPECT_EQ(GameOf(game("Brazilian", "c3-d4")), "polish");
  EXPECT_EQ(GameOf(game("International", "")), "international");
  EXPECT_EQ(GameOf(game("From Position", "")), "international");
  EXPECT_EQ(GameOf(R"([Variant "Standard"] 11-15)"), "english");
  EXPECT_EQ(GameOf(R"([Variant "3-move"] 11-15)"), "english");
  for (const char* variant :
       {"Antidraughts", "BRKTHRU", "Frisian", "Frysk!", "Pool", "Russian",
        "Spanish", "Dameo", "American Pool"}) {
    EXPECT_THAT(ErrorIn(game(variant, "c3-d4")),
                testing::AllOf(HasSubstr(variant), HasSubstr("not supported")));
  }
  EXPECT_THAT(ErrorIn(R"([GameType "20"][Variant "Breakthrough"] 32-28)"),
              HasSubstr("Breakthrough is not supported"));
  EXPECT_THAT(ErrorIn(R"([Variant "Antidraughts"] 32-28)"),
              HasSubstr("for its Variant Antidraughts"));
}

}  // namespace
}  // namespace spar::draughts
