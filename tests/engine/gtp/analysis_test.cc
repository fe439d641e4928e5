#include "engine/gtp/analysis.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gtp/gtp_session.h"

namespace spar::engine {
namespace {

using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

std::vector<std::string> InfoLines(const std::string& output) {
  std::vector<std::string> lines = absl::StrSplit(output, '\n');
  std::erase_if(lines, [](const std::string& line) {
    return !line.starts_with("info ");
  });
  return lines;
}

TEST(GtpAnalysis, ReportsAtEachIntervalUntilTheNextLine) {
  const std::string output =
      GtpSession().Send("7 lz-analyze B 2\n8 name", /*pause=*/70);
  EXPECT_THAT(output, MatchesRegex("=7 \n(info [^\n]*\n){3}\n=8 Spar\n\n"));
  EXPECT_THAT(
      InfoLines(output),
      Each(MatchesRegex(
          "( ?info move ([A-J][1-9]|pass) visits [0-9]+ winrate [0-9]+ "
          "prior 122 lcb [0-9]+ order [0-9]+ pv( [A-J][1-9]| pass)+)+")));
}

TEST(GtpAnalysis, SpeaksForTheSideThatItIsAskedAboutAndChangesNothing) {
  GtpSession session({}, MajorityTakesAll);
  const std::string game = session.Last("fixed_handicap 9\nprintsgf");
  const std::string keys =
      " interval 2 maxmoves 1 rootInfo true ownership true";
  const auto pattern = [](const char* chance, const char* sign) {
    return absl::StrCat(
        "info move [^i]* visits [0-9]+ utility ", sign, "[.0-9]+ winrate ",
        chance, ".* scoreLead ", sign,
        "[0-9].* order 0 pv [^i]*rootInfo visits 20 .* winrate ", chance,
        ".* ownership( ", sign, "1.000){81}");
  };
  EXPECT_THAT(InfoLines(session.Send("kata-analyze" + keys, 30)),
              testing::ElementsAre(MatchesRegex(pattern("0.000", "-"))));
  EXPECT_THAT(InfoLines(session.Send("kata-analyze b" + keys, 30)),
              testing::ElementsAre(MatchesRegex(pattern("0.999", ""))));
  EXPECT_EQ(session.Last("printsgf"), game);
}

TEST(GtpAnalysis, KeepsToTheMovesThatAreAllowed) {
  GtpSession session;
  const auto last = [&](const std::string& command) {
    return InfoLines(session.Send(command, 100)).back();
  };
  const std::string allowed = last("lz-analyze 2 allow B C3,G7 1 allow W E5 2");
  EXPECT_THAT(allowed, MatchesRegex("( ?info move (C3|G7) [^A-J]* pv (C3|G7) "
                                    "E5( [A-J][1-9]| pass)*){2}"));
  EXPECT_THAT(last("lz-analyze 2 avoid B A9,pass,resign 1 minmoves 99"),
              Not(ContainsRegex("move (A9|pass)")));
  EXPECT_THAT(last("lz-analyze 2 minmoves 99"), HasSubstr("order 81 "));
}

TEST(GtpAnalysis, RestsOnceTheTreeFillsItsMemory) {
  GtpSession session({.search = {.puct = {.max_tree_bytes = 100'000}}});
  EXPECT_EQ(InfoLines(session.Send("kata-analyze", 10'000)).size(), 1);
  EXPECT_LT(session.evaluations, 100);
}

TEST(GtpAnalysis, GoesOnWithTheTreeThatItHas) {
  GtpSession session;
  session.Send("play B E5\nlz-analyze", 50);
  EXPECT_THAT(session.Send("clear_board\nplay B E5\n"
                           "kata-analyze 1 rootInfo true pvVisits true "
                           "movesOwnership false",
                           15),
              ContainsRegex("pvVisits 1 rootInfo visits 60 "));
}

TEST(GtpAnalysis, AGeneratedMoveIsTheLastLineAndIsPlayed) {
  GtpSession session({.limits = {.visits = 25}});
  EXPECT_THAT(session.Send("3 lz-genmove_analyze W 1 allow W C3 1"),
              MatchesRegex("=3 \ninfo move C3 [^\n]*\nplay C3\n\n"));
  EXPECT_EQ(session.Last("play B C3"), "? illegal move");
  EXPECT_THAT(session.Send("kata-genmove_analyze B 1"),
              MatchesRegex("= \n(info [^\n]*\n){3}play [A-J][1-9]\n\n"));
}

}  // namespace
}  // namespace spar::engine
