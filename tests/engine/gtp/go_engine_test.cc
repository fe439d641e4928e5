#include "engine/gtp/go_engine.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gtp/gtp_session.h"

namespace spar::engine {
namespace {

using ::testing::AllOf;
using ::testing::Ge;
using ::testing::Le;
using ::testing::MatchesRegex;

constexpr const char* kAnyStone = "= [A-J][1-9]";

// Black has the whole board but for a dead stone, and wins by 5 only if that is
// lifted. As the board stands, White wins by 6.
std::string DeadStoneGame() {
  std::string lines = "boardsize 5\nkomi 20\nplay W A3\n";
  for (int row = 1; row <= 5; ++row)
    absl::StrAppend(&lines, "play B C", row, "\nplay B D", row, "\n");
  return lines;
}

GtpSession MajoritySession(float resign_below = 0) {
  return GtpSession({.limits = {.visits = 50}, .resign_below = resign_below},
                    MajorityTakesAll);
}

TEST(GoEngineEnding, CountsWithTheDeadLifted) {
  GtpSession session = MajoritySession();
  EXPECT_EQ(session.Last(DeadStoneGame() + "final_score"), "= B+5");
  EXPECT_EQ(session.Last("final_status_list dead"), "= A3");
  EXPECT_EQ(session.Last("final_status_list seki"), "=");
  // Territory is 15 points, and there is one prisoner.
  EXPECT_EQ(session.Last("kgs-rules japanese\nfinal_score"), "= W+4");
}

TEST(GoEngineEnding, TakesAnEarlyWinOnlyWhereNothingIsLifted) {
  const std::string game = "play B E5\nplay W pass\ngenmove B";
  EXPECT_THAT(GtpSession().Last(game), MatchesRegex(kAnyStone));
  GtpSession session;
  EXPECT_EQ(session.Last("kata-set-rules tromp-taylor\n" + game), "= pass");
  EXPECT_THAT(session.Last("genmove W"), MatchesRegex(kAnyStone));
}

TEST(GoEngineEnding, LeavesDeadStonesOnlyWhereTheyWillBeLifted) {
  const std::string game = DeadStoneGame() + "play W pass\n";
  EXPECT_THAT(MajoritySession().Last(game + "genmove B"),
              MatchesRegex(kAnyStone));
  for (const std::string rules : {"chinese", "japanese"}) {
    EXPECT_EQ(MajoritySession().Last(
                  absl::StrCat(game, "kgs-rules ", rules, "\ngenmove B")),
              "= pass");
  }
}

TEST(GoEngineEnding, DoesNotEndAGameThatHasHardlyBegun) {
  for (const std::string rules :
       {"", "kgs-rules chinese\n", "kgs-rules japanese\n"}) {
    for (const std::string komi : {"komi 0.5\n", "komi 30\n"}) {
      EXPECT_THAT(
          MajoritySession().Last(absl::StrCat(
              rules, komi,
              "play B C3\nplay W E5\nplay B G7\nplay W pass\ngenmove B")),
          MatchesRegex(kAnyStone))
          << rules << komi;
    }
  }
}

TEST(GoEngineEnding, PlaysOnWhileTheBoardIsMostlyEmptyHoweverLostItLooks) {
  for (const std::string rules : {"", "kgs-rules japanese\n"}) {
    EXPECT_THAT(MajoritySession().Last(rules + "fixed_handicap 4\ngenmove W"),
                MatchesRegex(kAnyStone));
    EXPECT_THAT(MajoritySession().Last(absl::StrCat(
                    rules, DeadStoneGame(), "komi 0\nplay B pass\ngenmove W")),
                MatchesRegex(kAnyStone));
  }
}

// Black leads by 16 less the komi by territory, and two stones capture A1.
std::string CornerStoneGame(const std::string& komi) {
  std::string lines = absl::StrCat("boardsize 5\nkomi ", komi, "\nplay W A1\n");
  for (int row = 1; row <= 5; ++row)
    absl::StrAppend(&lines, "play B D", row, "\nplay B E", row, "\n");
  return lines + "play W pass\ngenmove B";
}

TEST(GoEngineEnding, WithNoRulesItCapturesOnlyWhatBothCountsCanAfford) {
  // It wins as the board stands, and so with the stone lifted too.
  EXPECT_EQ(MajoritySession().Last(CornerStoneGame("8.5")), "= pass");
  // Only with the stone lifted or captured.
  GtpSession session = MajoritySession();
  EXPECT_THAT(session.Last(CornerStoneGame("13.5")), MatchesRegex("= (A2|B1)"));
  EXPECT_THAT(session.Last("play W pass\ngenmove B"),
              MatchesRegex("= (A2|B1)"));
  EXPECT_EQ(session.Last("play W pass\ngenmove B"), "= pass");
  EXPECT_EQ(session.Last("kgs-rules japanese\nfinal_score"), "= B+0.5");
  // The captures would lose by territory.
  EXPECT_EQ(MajoritySession().Last(CornerStoneGame("14.5")), "= pass");
  EXPECT_THAT(MajoritySession().Last("kata-set-rules tromp-taylor\n" +
                                     CornerStoneGame("14.5")),
              MatchesRegex(kAnyStone));
}

TEST(GoEngineEnding, InADisputeItCapturesEvenWhenAPassWouldWin) {
  GtpSession session = MajoritySession();
  session.Send(DeadStoneGame() + "komi 0\nkgs-rules chinese");
  for (int turn = 0; turn < 14; ++turn) {
    if (session.Last("play W pass\nkgs-genmove_cleanup B") == "= pass") break;
  }
  EXPECT_EQ(session.Last("final_status_list dead"), "=");
  EXPECT_EQ(session.Last("play W pass\nkgs-genmove_cleanup B"), "= pass");
}

TEST(GoEngineEnding, AgreesToEndAGameThatIsLostByEitherCount) {
  EXPECT_EQ(MajoritySession().Last(
                DeadStoneGame() +
                "komi 0\nplay B B1\nplay B B5\nplay B pass\ngenmove W"),
            "= pass");
}

TEST(GoEngineEnding, ResignsOnTheThirdHopelessMoveUnlessToldNotTo) {
  for (const float threshold : {0.0F, 0.1F}) {
    GtpSession session({.limits = {.visits = 1}, .resign_below = threshold},
                       MajorityTakesAll);
    session.Send("kata-set-rules tromp-taylor\nplay W J9");
    for (int row = 1; row <= 9; ++row)
      session.Send(absl::StrCat("play B D", row, "\nplay B E", row));
    for (const std::string reply : {"F1", "F2"}) {
      EXPECT_THAT(session.Last("genmove W"), MatchesRegex(kAnyStone));
      ASSERT_EQ(session.Last("play B " + reply), "=");
    }
    EXPECT_THAT(session.Last("genmove W"),
                MatchesRegex(threshold > 0 ? "= resign" : kAnyStone));
  }
}

// The plays after which White, always hopelessly so far behind, resigns.
int PlaysUntilResigning(int handicap, float deficit) {
  GoGame game = GoGame::Start({.size = 19, .handicap = handicap});
  if (handicap == 0) game.Add(go::Colour::kBlack, 0);
  GoResignation white(0.02F);
  while (game.plays.size() < 500 &&
         !white.GivesUp(game, {.chances = {0, 1}, .score = -deficit})) {
    game.Add(go::Colour::kWhite, game.rules.pass());
    game.Add(go::Colour::kBlack, game.rules.pass());
  }
  return static_cast<int>(game.plays.size());
}

TEST(GoEngineEnding, ResignsLaterGivingAHandicapAndNeverInACloseGame) {
  EXPECT_EQ(PlaysUntilResigning(0, 30), 91);
  EXPECT_EQ(PlaysUntilResigning(2, 30), 182);
  EXPECT_GT(PlaysUntilResigning(9, 30), 280);
  EXPECT_GE(PlaysUntilResigning(0, 1.5F), 500);
}

TEST(GoEngineClock, EachNetworkHasRunBeforeItsFirstMoveIsAskedFor) {
  GtpSession session;
  EXPECT_GT(session.evaluations, 0);
  EXPECT_GT(session.EvaluationsFor("boardsize 19"), 0);
  EXPECT_GT(session.EvaluationsFor("kgs-rules japanese"), 0);
}

TEST(GoEngineClock, AnEmptyClockCutsTheSearchShort) {
  GtpSession session;
  EXPECT_EQ(session.EvaluationsFor(
                "time_settings 600 0 0\ntime_left B 0 0\ngenmove B"),
            1);
  EXPECT_EQ(session.EvaluationsFor("clear_board\ngenmove W"), 8);
}

TEST(GoEngineClock, ItTakesThePlaceOfTheDefaultVisits) {
  const auto evaluations_under = [](const std::string& control) {
    return GtpSession({.limits = {.visits = 8},
                       .clock_lifts_visits = true,
                       .lag = absl::Milliseconds(300)})
        .EvaluationsFor(control + "\ngenmove B");
  };
  for (const char* control :
       {"time_settings 0 1 1", "kgs-time_settings canadian 0 5 5",
        "kgs-time_settings byoyomi 0 1 5\ntime_left B 1 5"})
    EXPECT_THAT(evaluations_under(control), AllOf(Ge(500), Le(610))) << control;
  EXPECT_EQ(evaluations_under("time_settings 60 1 0"), 8);
  EXPECT_EQ(evaluations_under("time_settings 9 0 0\nkgs-time_settings none"),
            8);
}

TEST(GoEngineClock, AnObviousMoveStopsEarly) {
  GtpSession session({.clock_lifts_visits = true, .lag = {}},
                     [](const net::Inputs&, const net::Outputs& outputs) {
                       outputs.policy[40] = 30;  // E5, under any symmetry.
                     });
  EXPECT_EQ(session.Last("time_settings 0 1 1\ngenmove B"), "= E5");
  EXPECT_THAT(session.evaluations, AllOf(Ge(400), Le(500)));
}

TEST(GoEngineClock, SuddenDeathLastsAWholeGameWithoutTheRefereesWord) {
  GtpSession session({.clock_lifts_visits = true, .resign_below = 0});
  session.Send("kgs-time_settings absolute 5");
  int milliseconds = 0;
  for (int move = 0; move < 70; ++move) {
    milliseconds += session.EvaluationsFor("genmove B") + 10;
    session.Send("time_left W 0 0\ngenmove W");
  }
  EXPECT_THAT(milliseconds, AllOf(Ge(2500), Le(5000)));
}

TEST(GoEnginePondering, IsBoundedAndCountsTowardsTheNextMove) {
  const auto centre_then_corners = [](const net::Inputs&,
                                      const net::Outputs& outputs) {
    outputs.policy[40] = 30;
    for (const int corner : {0, 8, 72, 80}) outputs.policy[corner] = 20;
  };
  GtpSession session({.limits = {.visits = 40}, .ponder = true},
                     centre_then_corners);
  EXPECT_THAT(session.EvaluationsFor("genmove B", 10'000),
              AllOf(Ge(200), Le(240)));
  EXPECT_EQ(session.EvaluationsFor("play W A1", 10'000), 0);
  EXPECT_LT(session.EvaluationsFor("genmove B"), 10);
  EXPECT_EQ(session.EvaluationsFor("time_left B 600 0", 30), 30);
  EXPECT_EQ(session.EvaluationsFor("stop", 10'000), 0);
}

TEST(GoEngineSuggestion, IsAlwaysTheSameAndIsNotPlayed) {
  GtpSession session = MajoritySession();
  const std::string board = session.Last("play B E5\nshowboard");
  const std::string move = session.Last("reg_genmove W");
  EXPECT_THAT(move, MatchesRegex(kAnyStone));
  EXPECT_EQ(session.Last("showboard"), board);
  EXPECT_EQ(session.Last("genmove W\nundo\nreg_genmove W"), move);
}

}  // namespace
}  // namespace spar::engine
