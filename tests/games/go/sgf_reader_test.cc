#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/record_count.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(GoSgfReader, ASetUpStoneDoesNotTakeBlacksTurn) {
  EXPECT_EQ(FirstGame("(;SZ[19]AB[dd];B[pd];W[pp])").FormatFinal(),
            "black=D16 turn=B Q16 Q4");
}

TEST(GoSgfReader, TheHeaderGivesTheRules) {
  for (const auto& [header, name] : {
           std::pair{"", "go19,komi=0"},
           {"SZ[9]KM[7]RU[Chinese]", "go9"},
           {"KM[6,5]RU[korean]", "go19,komi=6.5,scoring=territory,ko=simple"},
           {"KM[+7 points]RU[AGA]", "go19,ko=situational"},
           {"KM[7]RU[chinese-ogs]", "go19"},
           {"KM[7]RU[French]", "go19,ko=situational"},
           {"KM[7]RU[Ing]", "go19,suicide=yes"},
           {"KM[7]RU[New Zealand]", "go19,suicide=yes,ko=situational"},
           {"KM[7]RU[koSIMPLEscoreAREAtaxNONEsui1]",
            "go19,suicide=yes,ko=simple"},
           {"KM[3.75]", "go19,komi=7.5"},
           {"KM[650]", "go19,komi=6.5"},
           {"KM[325]", "go19,komi=6.5"},
           {"KM[325]AP[GNU Go:3.8]AP[foxwq]RU[Chinese]", "go19,komi=6.5"},
       }) {
    EXPECT_EQ(FirstGame(absl::StrCat("(;", header, ")")).game->name(), name);
  }
}

float KomiIn(std::string_view sgf) {
  return RulesOf(*FirstGame(sgf).game)->komi;
}

TEST(GoSgfReader, FoxWritesNoKomiForTheUsualOne) {
  EXPECT_EQ(KomiIn(Reported("fox-komi-0.sgf")), 6.5);
  EXPECT_EQ(KomiIn("(;KM[0]HA[0]TC[3]TT[30]RE[B+3.5])"), 6.5);
  for (const auto& [rest, komi] : {
           std::pair{"HA[0]RU[Chinese]RE[W+R]", 7.5},
           {"RU[Japanese];B[aa];W[bb];B[cc]", 6.5},
           {"HA[0]RU[Japanese]RE[B+7]", 0},
           {"HA[1]RU[Japanese]", 0},
           {"HA[0];AB[pd][dp];W[aa]", 0},
           {"HA[0];B[pd];B[dp];W[aa]", 0},
       }) {
    EXPECT_EQ(KomiIn(absl::StrCat("(;AP[GNU Go:3.8][foxwq]KM[0]", rest, ")")),
              komi)
        << rest;
  }
  EXPECT_EQ(KomiIn("(;AP[GNU Go:3.8]KM[0]HA[0]RU[Japanese])"), 0);
}

TEST(GoSgfReader, FoxsHundredthsAreKnownWithoutItsName) {
  EXPECT_EQ(KomiIn(Reported("fox-komi-325.sgf")), 6.5);
  EXPECT_EQ(KomiIn("(;KM[275])"), 5.5);
  EXPECT_EQ(KomiIn("(;KM[50]TC[3]TT[30])"), 0.5);
  EXPECT_EQ(KomiIn("(;KM[50])"), 50);
}

TEST(GoSgfReader, ALargeKomiThatSparWroteStands) {
  EXPECT_EQ(KomiIn("(;FF[4]GM[1]CA[UTF-8]SZ[19]KM[325]RU[Chinese])"), 325);
  EXPECT_EQ(KomiIn("(;AP[Sabaki]KM[325]SPAR[komi=325])"), 325);
}

TEST(GoSgfReader, TheNihonKiinsRecordsAreJapaneseWithTheKomiInKo) {
  const std::string sgf = Reported("nihon-kiin.sgf");
  for (const std::string& text :
       {sgf, "A game (of 2024)\n" + sgf, "(;" + sgf.substr(1),
        Must(FormatAnnotated(FirstGame(sgf), {}))}) {
    const Record record = FirstGame(text);
    EXPECT_EQ(record.game->name(), "go19,komi=6.5,scoring=territory,ko=simple");
    EXPECT_EQ(record.first_player, "Black player");
    EXPECT_EQ(record.second_player, "White player");
    EXPECT_EQ(record.FormatFinal(), kTenMoves);
  }
  EXPECT_EQ(ReadGames(sgf + sgf).games.size(), 2);
  EXPECT_EQ(KomiIn("(;KM[7]KO[6.5])"), 7);
  EXPECT_EQ(KomiIn("(;KO[6目半])"), 6.5);
  EXPECT_EQ(KomiIn("(;KO[];B[aa]KO[1])"), 0);
}

TEST(GoSgfReader, AHandicapIsSetUpOrPlayedOrOnlyDeclared) {
  for (const auto& [rest, options, final] : {
           std::tuple{"HA[2]AB[gc][cg];W[ee]", ",handicap=2",
                      "black=G7,C3 turn=W E5"},
           {"HA[2];AB[gc][cg]", ",handicap=2", "black=G7,C3 turn=W"},
           {"HA[2]PL[W];W[ee]", ",handicap=2", "black=G7,C3 turn=W E5"},
           {"HA[2]AB[aa:ba]", ",handicap=2,placement=free",
            "black=A9,B9 turn=W"},
           {"HA[2];B[aa];B[ba];W[ee]", ",handicap=2,placement=free",
            "A9 B9 E5"},
           {"HA[1];B[ee]", "", "E5"},
           {"HA[2];B[aa];W[];B[ba];W[ee]", "", "A9 pass B9 E5"},
           {";W[ee]", "", "turn=W E5"},
       }) {
    const Record record = FirstGame(absl::StrCat("(;SZ[9]KM[7]", rest, ")"));
    EXPECT_EQ(record.game->name(), absl::StrCat("go9", options)) << rest;
    EXPECT_EQ(record.FormatFinal(), final);
  }
}

TEST(GoSgfReader, PlayMayGoOnOutOfTurnAndAfterTwoPasses) {
  const Record record = FirstGame("(;SZ[5];B[aa];W[];B[tt];W[bb];W[cc];B[dd])");
  EXPECT_EQ(record.FormatFinal(), "A5 pass pass B4 pass C3 D2");
  EXPECT_THAT(record.implied, ElementsAre(4));
  EXPECT_EQ(Must(CountRecord(record, {})).passes, 2);
}

TEST(GoSgfReader, AnEditBetweenMovesKeepsTheMovesAndPrisonersBeforeIt) {
  const Record record =
      FirstGame("(;SZ[3];B[ba];W[aa];B[ab];AB[ba];W[cc];AE[cc]AB[bb];B[cb])");
  EXPECT_EQ(record.FormatFinal(), "black=B3,A2,B2 turn=B C2");
  ASSERT_EQ(record.earlier.size(), 1);
  EXPECT_EQ(record.earlier[0].FormatFinal(), "B3 A3 A2 C1");
  const RecordCount count = Must(CountRecord(record, {}));
  EXPECT_THAT(count.captures, ElementsAre(1, 0));
  EXPECT_EQ(count.territory, 5 + 1);
}

TEST(GoSgfReader, OnlyUnstatedRulesGiveWayToTheMoves) {
  const std::string suicide = "SZ[3]AB[aa]AW[ab][bb][ca];B[ba])";
  EXPECT_EQ(FirstGame("(;" + suicide).game->name(), "go3,komi=0,suicide=yes");
  EXPECT_THAT(ReadGames("(;RU[Japanese]" + suicide).errors,
              ElementsAre("f:1: game 1, move 1: B3 is illegal: it is suicide"));
  EXPECT_EQ(ReadGames("(;" + suicide, PlayedAs("go3")).errors.size(), 1);

  const std::string ko = "SZ[4]AB[ba][ab]AW[ca][bb];W[aa]";
  EXPECT_EQ(FirstGame("(;" + ko + ";B[];W[];B[ba])").game->name(),
            "go4,komi=0,ko=simple");
  EXPECT_THAT(ReadGames("(;" + ko + ";B[ba])").errors,
              ElementsAre(HasSubstr("move 2: B4 is illegal: it repeats")));
}

TEST(GoSgfReader, StonesInTheOpponentsMarkedTerritoryAreDead) {
  const Record record = FirstGame(
      "(;SZ[5]KM[0.5]AB[ca:ce]AW[da:de];W[aa];B[]TB[aa:be];W[]TW[ea:ee])");
  const RecordCount count = Must(CountRecord(record, record.dead));
  EXPECT_EQ(FormatPointList({.size = 5}, count.dead), "A5");
  EXPECT_EQ(count.score, 5 - 11 - 0.5);
  EXPECT_EQ(count.area, 15 - 10 - 0.5);
  EXPECT_EQ(count.territory, 10 + 1 - 5 - 0.5);
}

TEST(GoSgfReader, ABadGameIsRefusedWithItsPlaceAndCause) {
  for (const auto& [sgf, error] : {
           std::pair{"(;SZ[9]\n;B[ee]\n;W[ee])",
                     "f:3: game 1, move 2: E5 is illegal: the point is taken"},
           {"(;SZ[9];B[aa];B[bb];W[cc];W[jj])", "move 4: cannot read W[jj]"},
           {"(;SZ[9]AB[aa:zz])", "game 1: cannot read AB[aa:zz]"},
           {"(;SZ[25])", "2 to 19 lines"},
           {"(;SZ[9:13])", "must be square"},
           {"(;KM[none])", "cannot read KM[none]"},
           {"(;KO[none])", "cannot read KO[none]"},
           {"(;KM[nan])", "from -361 to 361"},
           {"(;SPAR[ko=x])", "cannot read SPAR"},
           {"(;HA[12];W[aa])", "needs an AB"},
           {"(;AB[aa]AW[ab][ba])", "A19 has no liberty"},
       }) {
    EXPECT_THAT(ReadGames(sgf).errors, ElementsAre(HasSubstr(error)));
  }
  EXPECT_THAT(ReadGames("(;SZ[9])", PlayedAs("go13")).errors,
              ElementsAre(HasSubstr("has 9 lines")));
  EXPECT_THAT(ReadGames("(;SZ[9])", PlayedAs("english")).errors,
              ElementsAre(HasSubstr("this is Go")));
}

}  // namespace
}  // namespace spar::go
