#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/record_count.h"
#include "games/go/records/sgf.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

// What White gets beyond KM.
float PointsForHandicap(std::string_view rules, std::string_view rest,
                        const RecordOptions& options = {}) {
  const Record record = FirstGame(
      absl::StrCat("(;SZ[9]KM[0.5]RU[", rules, "]", rest, ")"), options);
  return RulesOf(*record.game)->komi - 0.5F;
}

std::string FixtureText(std::string_view name) {
  return Must(ReadFile(Path("tests/fixtures") / name, 1 << 20));
}

TEST(GoSgfHandicap, WhiteGetsThePointsThatTheRulesGive) {
  for (const auto& [rules, points] : {
           std::pair{"Chinese", 3},
           {"cn", 3},
           {"AGA", 2},
           {"BGA", 2},
           {"koSIMPLEscoreAREAtaxNONEsui0whbN", 3},
           {"koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok", 2},
           {"koSIMPLEscoreAREAtaxNONEsui0", 0},
           {"Japanese", 0},
           {"NZ", 0},
           {"Tromp-Taylor", 0},
           {"", 0},
       }) {
    EXPECT_EQ(PointsForHandicap(rules, "HA[3]AB[cc][gc][cg];W[ee]"), points)
        << rules;
  }
  EXPECT_EQ(
      PointsForHandicap("Chinese", "HA[2]AB[gc][cg]", PlayedAs("go9,komi=0.5")),
      0);
}

TEST(GoSgfHandicap, TheStonesCountHoweverTheFileGivesThem) {
  for (const auto& [rest, points] : {
           std::pair{"HA[2]AB[gc][cg];W[ee]", 2},
           {"HA[2];AB[gc];AB[cg];W[ee]", 2},
           {"HA[4];W[ee]", 4},
           {"AB[gc][cg];W[ee]", 2},
           {"HA[2];B[aa];B[ba];W[ee]", 2},
           {";B[aa];B[ba];B[ca];W[ee];B[ff]", 3},
           {"HA[3]AB[gc][cg];B[aa];W[ee]", 3},
           {"HA[2];B[aa];W[];B[ba];W[];B[ca];W[ee]", 2},
           {"HA[2]AB[gc][cg];W[ee];AE[ee];W[ff]", 2},
           {"HA[2]AB[gc][cg][aa]AW[ee][ff]", 2},
           {"HA[1];B[aa];W[ee]", 0},
           {"HA[2];B[aa];W[ee];B[ba]", 0},
           {";B[aa];W[];B[ba];W[ee]", 0},
           {";B[aa];B[ba];W[ee];W[ff]", 0},
           {"AB[gc][cg]AW[ee];W[ff]", 0},
       }) {
    EXPECT_EQ(PointsForHandicap("Chinese", rest), points) << rest;
  }
}

TEST(GoSgfHandicap, ThePointsAreInTheAreaCountAndNotInTheTerritoryCount) {
  const std::string sgf = FixtureText("reported/chinese-handicap.sgf");
  const RecordCount count = Must(CountRecord(FirstGame(sgf), {}));
  EXPECT_EQ(count.score, 22.5);
  EXPECT_EQ(count.area, 22.5);
  EXPECT_EQ(count.handicap_points, 2);
  const Record plain = FirstGame(sgf, PlayedAs("go9,komi=0.5"));
  EXPECT_EQ(count.territory, Must(CountRecord(plain, {})).territory);
}

TEST(GoSgfHandicap, PointsThatPutTheKomiOutOfRangeAreRefused) {
  EXPECT_THAT(ReadGames("(;RU[Chinese]KM[360]HA[2];W[aa])").errors,
              testing::ElementsAre(testing::HasSubstr(
                  "2 points for the handicap come to more than 361")));
}

// Six games of matches, and one from printsgf, by release 599789d.
TEST(GoSgfHandicap, TheFirstReleasesRecordsKeepTheirResults) {
  const GamesRead read =
      ReadGames(FixtureText("first-release/handicap-games.sgf"));
  ASSERT_EQ(read.games.size(), 7);
  for (const Record& record : read.games) {
    EXPECT_EQ(FormatScore(record.Final()->Result().score), record.result);
    const Record annotated = FirstGame(Must(FormatAnnotated(record, {})));
    EXPECT_EQ(annotated.game->name(), record.game->name());
  }
}

TEST(GoSgfHandicap, ARecordNamesRulesThatGiveThePointsThatWereGiven) {
  const Rules rules = {.komi = 0.5, .handicap = 3};
  struct Case {
    HandicapBonus bonus;
    std::string name;
    float komi;
  };
  for (const auto& [bonus, name, komi] : {
           Case{HandicapBonus::kNone, "Tromp-Taylor", 0.5},
           Case{HandicapBonus::kAllButOne, "AGA", 2.5},
           Case{HandicapBonus::kAll, "Chinese", 3.5},
       }) {
    const Record record = FirstGame(FormatSgf(rules, {}, bonus));
    EXPECT_EQ(TagOf(record, "KM"), "0.5");
    EXPECT_EQ(TagOf(record, "RU"), name);
    EXPECT_EQ(*RulesOf(*record.game), (Rules{.komi = komi, .handicap = 3}));
  }
}

}  // namespace
}  // namespace spar::go
