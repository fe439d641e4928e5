#include <unistd.h>

#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class SystemGoMatch : public testing::Test {
 protected:
  std::string Play(Words arguments) {
    arguments.insert(arguments.begin(), "match");
    arguments.insert(arguments.end(),
                     {"--games", "2", "--seed", "1", "--json", "--backend",
                      "winograd", "--records", "games.sgf"});
    std::filesystem::remove(folder_ / "games.sgf");
    const Finished finished = Spar(folder_, arguments);
    EXPECT_EQ(Field(finished.output, "forfeits"), 0) << finished.errors;
    return finished.output;
  }
  std::string Records() {
    return Must(ReadFile(folder_ / "games.sgf", 1 << 20));
  }

  ScratchFolder folder_;
};

// Black has four columns of 7x7, with a dead white stone in them.
TEST_F(SystemGoMatch, TheShippedNetworkLiftsTheDeadForTwoOutsideEngines) {
  const std::string passer =
      R"(gtp:sh -c 'while read -r line; do printf "= pass\n\n"; done')";
  folder_.Write(
      "end.sgf",
      "(;GM[1]SZ[7]AB[da:dg][bb][bf]AW[ea:eg][fb:ff][gb][gd][gf][ad])");
  Play({"go7,komi=0.5", passer, passer, "--openings", "end.sgf"});
  EXPECT_THAT(Records(), AllOf(HasSubstr("RE[B+6.5]"), HasSubstr("AB[")));
  // 19 points and a prisoner, against 6 points and the komi.
  Play({"go7,komi=0.5,scoring=territory", passer, passer, "--openings",
        "end.sgf"});
  EXPECT_THAT(Records(), HasSubstr("RE[B+13.5]"));
}

TEST_F(SystemGoMatch, SparCapturesTheStoneThatAnEngineWillNotGiveUp) {
  const std::string denier =
      R"(gtp:sh -c 'while read -r line; do case $line in *genmove*)
           printf "= pass\n\n" ;; *) printf "=\n\n" ;; esac; done')";
  folder_.Write(
      "end.sgf",
      "(;GM[1]SZ[7]AB[da:dg][bb][bf]AW[ea:eg][fb:ff][gb][gd][gf][ad])");
  for (const auto& [game, result] :
       {std::pair("go7,komi=-20.5", "RE[B+27.5]"),
        {"go7,komi=0.5,scoring=territory", "RE[B+13.5]"}}) {
    Play({game, "go9,visits=50", denier, "--openings", "end.sgf"});
    const std::string records = Records();
    EXPECT_THAT(records.substr(0, records.rfind("(;")), HasSubstr(result));
    const std::string replay =
        OutputOf(folder_, {"replay", "games.sgf", "--json"});
    EXPECT_THAT(replay.substr(0, replay.find('\n')),
                HasSubstr(R"("captures":[1,0])"));
  }
}

TEST_F(SystemGoMatch, ASuicideUnderAnEnginesOwnRulesIsNoForfeit) {
  const std::string engine =
      R"(gtp:sh -c 'move=A2; while read -r line; do case $line in
           "genmove B") printf "= $move\n\n"; move=pass ;;
           *) printf "= pass\n\n" ;; esac; done')";
  folder_.Write("start.sgf", "(;GM[1]SZ[5]AB[ae]AW[be][bd][ac]PL[B])");
  Play({"go5,ko=situational", engine, engine, "--openings", "start.sgf"});
  EXPECT_THAT(
      OutputOf(folder_, {"replay", "games.sgf", "--json"}),
      AllOf(HasSubstr("suicide=yes"), HasSubstr(R"("captures":[0,2])")));
}

TEST_F(SystemGoMatch, RefusesAJudgeThatIsNotForGo) {
  const auto refusal = [&](const std::string& game, const std::string& judge) {
    return Spar(folder_, {"match", game, "random", "random", "--judge", judge})
        .errors;
  };
  EXPECT_THAT(refusal("go5", "english"), HasSubstr("--judge english plays"));
  EXPECT_THAT(refusal("go5", "absent"),
              HasSubstr("--judge: no model 'absent'"));
  EXPECT_THAT(refusal("english", "go9"), HasSubstr("--judge is for Go"));
}

TEST_F(SystemGoMatch, RefusesOpeningsForAnotherBoardOrHandicap) {
  folder_.Write("book.sgf", "(;GM[1]SZ[9];B[ee];W[cc])");
  const auto refusal = [&](const std::string& game) {
    return Spar(folder_,
                {"match", game, "random", "random", "--openings", "book.sgf"})
        .errors;
  };
  EXPECT_THAT(refusal("go7"), HasSubstr("its board has 9 lines, not 7"));
  EXPECT_THAT(refusal("go9,handicap=2"), HasSubstr("lacks the 2 stones"));
}

TEST_F(SystemGoMatch, GnuGoBeatsRandomPlayUnderEachRule) {
  if (access("/usr/games/gnugo", X_OK) != 0) GTEST_SKIP() << "no GNU Go";
  for (const auto& [game, options] :
       {std::pair{"go7,scoring=territory,komi=0.5,handicap=2",
                  "--japanese-rules --positional-superko"},
        {"go7,handicap=2,placement=free",
         "--chinese-rules --positional-superko"},
        {"go7,suicide=yes,ko=simple", "--chinese-rules --allow-suicide"},
        {"go7,suicide=yes,ko=simple",
         "--chinese-rules --positional-superko"}}) {
    const std::string result = Play(
        {game,
         absl::StrCat(
             "gtp:/usr/games/gnugo --mode gtp --level 1 --max-level 1 --seed 1 "
             "--never-resign ",
             options),
         "random", "--clock", "600"});
    EXPECT_EQ(Field(result, "wins"), 2) << game << "\n" << Records();
    OutputOf(folder_, {"replay", "games.sgf"});
  }
}

}  // namespace
}  // namespace spar
