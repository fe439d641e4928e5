#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kGnubg = "/usr/games/gnubg";

class SystemBackgammon : public testing::Test {
 protected:
  SystemBackgammon() {
    folder_.Write("net.safetensors", TinyModelFile("backgammon", 1));
  }

  std::vector<nlohmann::json> Replay(const std::string& file) const {
    std::vector<nlohmann::json> games;
    for (const std::string_view line :
         absl::StrSplit(OutputOf(folder_, {"replay", file, "--json"}), '\n',
                        absl::SkipEmpty())) {
      games.push_back(nlohmann::json::parse(line));
      games.back().erase("line");
      games.back().erase("game");  // GNU Backgammon assumes a cube.
    }
    return games;
  }

  ScratchFolder folder_;
};

TEST_F(SystemBackgammon, AnalyseRatesEachPlayerOverTheWholeFile) {
  // Ann leaves a man behind that she could have borne off, and loses by it.
  folder_.Write(
      "in.sgf",
      "(;GM[6]RU[NoCube]PW[Ann]PB[Bob];AE[a:y]AW[a][b]AB[x];W[21baaz];B[21xz])"
      "(;GM[6]RU[NoCube]PW[Bob]PB[Ann];AE[a:y]AW[a]AB[x][w];B[21xzwz])");
  const std::string report =
      OutputOf(folder_, {"analyse", "net.safetensors", "in.sgf", "--ply", "1"});
  EXPECT_THAT(report, HasSubstr("Ann: 2/off??  blunder, 2.000 worse than "
                                "2/off 1/off\n"));
  EXPECT_THAT(report, HasSubstr("Ann: 1000.0 over 2; inaccuracy 0, mistake 0, "
                                "blunder 1\n    PR 500.0\n"));
  EXPECT_THAT(report, HasSubstr("Bob: 0.0 over 0"));
}

TEST_F(SystemBackgammon, AnXgidWithNoDiceIsACubeDecision) {
  // The side on roll bears off with 26 rolls of the 36, or else loses.
  const Words analyse = {"analyse", "net.safetensors", "--position",
                         "XGID=--B---------------------a-:1:1:1:00:0:0:0:0:10"};
  for (const Words& more : {Words{"--ply", "2"}, {"--rollout", "10"}}) {
    Words arguments = analyse;
    arguments.insert(arguments.end(), more.begin(), more.end());
    EXPECT_THAT(OutputOf(folder_, arguments),
                HasSubstr("double, take   +0.889"));
    arguments.emplace_back("--json");
    const auto cube =
        nlohmann::json::parse(OutputOf(folder_, arguments))["cube"];
    EXPECT_NEAR(cube["no_double"], 16.0 / 36, 1e-3);
    EXPECT_NEAR(cube["double_take"], 32.0 / 36, 1e-3);
    EXPECT_EQ(cube["double_pass"], 1);
    EXPECT_EQ(cube["action"], "double, take");
  }
}

TEST_F(SystemBackgammon, OptionsForOtherGamesAreRefused) {
  folder_.Write("go.safetensors", TinyModelFile("go5", 1));
  for (const auto& [arguments, cause] : {
           std::pair<Words, std::string>{{"engine", "net.safetensors"},
                                         "as in --listen 4321"},
           {{"engine", "net.safetensors", "--listen", "99999"}, "HOST:PORT"},
           {{"engine", "go.safetensors", "--listen", "0"}, "is for backgammon"},
           {{"analyse", "go.safetensors", "--position", "", "--ply", "1"},
            "ply counts rolls"},
           {{"analyse", "go.safetensors", "--position", "", "--rollout", "9"},
            "--rollout is for backgammon"},
           {{"analyse", "net.safetensors", "a.mat", "--out", "b.mat"},
            "--out is for Go and draughts"},
       }) {
    const Finished finished = Spar(folder_, arguments);
    EXPECT_EQ(finished.exit_status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(cause));
  }
}

class SystemGnubg : public SystemBackgammon {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kGnubg))
      GTEST_SKIP() << kGnubg << " is absent";
  }

  // All that it prints.
  std::string RunGnubg(const std::string& commands) const {
    folder_.Write("commands", commands);
    return Process(folder_.path(), "/bin/sh",
                   {"-c", "HOME=. LC_ALL=C $0 -t -q -r <commands 2>&1", kGnubg})
        .Wait()
        .output;
  }

  // Returns the games that it finds in ours.mat, of which it reads one match.
  std::vector<nlohmann::json> ExpectFirstMatchImportsAlike() const {
    EXPECT_THAT(RunGnubg("import mat ours.mat\nsave match theirs.sgf\n"),
                Not(HasSubstr("WARNING")));
    std::vector<nlohmann::json> theirs = Replay("theirs.sgf");
    std::vector<nlohmann::json> ours = Replay("ours.mat");
    ours.resize(theirs.size());
    EXPECT_EQ(theirs, ours);
    return theirs;
  }
};

TEST_F(SystemGnubg, BeatsRandomPlayAndImportsTheRecord) {
  const std::string match = OutputOf(
      folder_, {"match", "backgammon,match=5", "gnubg", "random", "--games",
                "2", "--seed", "1", "--records", "ours.mat", "--json"});
  EXPECT_EQ(Field(match, "wins"), 2);
  EXPECT_EQ(Field(match, "forfeits"), 0);

  EXPECT_GE(ExpectFirstMatchImportsAlike().back()["match_score"][0], 5);
}

TEST_F(SystemGnubg, PlaysAMatchWithTheCubeAndImportsItWithTheSameScore) {
  const std::string match =
      OutputOf(folder_, {"match", "backgammon,cube=yes,match=7", "gnubg",
                         "backgammon,ply=0", "--games", "2", "--seed", "1",
                         "--records", "ours.mat", "--json"});
  EXPECT_EQ(Field(match, "forfeits"), 0);
  EXPECT_TRUE(std::ranges::any_of(
      ExpectFirstMatchImportsAlike(),
      [](const nlohmann::json& game) { return game["doubles"] > 0; }));
}

// The match is resumed half way.
TEST_F(SystemGnubg, CreditsEachGameForMoneyToItsWinner) {
  for (const char* games : {"4", "8"}) {
    OutputOf(folder_, {"match", "backgammon", "gnubg", "random", "--games",
                       games, "--seed", "1", "--records", "ours.mat"});
  }
  const std::string output = RunGnubg(
      "set jacoby off\nimport mat ours.mat\nshow score\nsave match "
      "theirs.sgf\n");
  const std::vector<nlohmann::json> theirs = Replay("theirs.sgf");
  EXPECT_EQ(theirs, Replay("ours.mat"));
  int points = 0;
  for (const nlohmann::json& game : theirs) {
    EXPECT_EQ(game["players"][1], "random");
    EXPECT_GT(game["points"], 0);
    points += game["points"].get<int>();
  }
  EXPECT_THAT(output, HasSubstr("The score (after 8 games)"));
  EXPECT_THAT(output, HasSubstr(absl::StrCat(" ", points, ", random 0 ")));
}

TEST_F(SystemGnubg, PlaysWholeMatchesAgainstTheEngineWithNoTurnLost) {
  const Process engine(folder_.path(), SparBinary(),
                       {"engine", "net.safetensors", "--listen", "0"});
  WaitUntil("it listens", [&] { return engine.errors().ends_with('\n'); });
  const std::string greeting = engine.errors();
  ASSERT_THAT(greeting, ContainsRegex("^listening on 127.0.0.1:[0-9]+\n$"));
  const std::string address = greeting.substr(greeting.rfind(' ') + 1);

  for (const auto& [ours, theirs] : {std::pair{"0", "1"}, {"1", "0"}}) {
    const std::string opponent = std::string("set player ") + theirs;
    RunGnubg(absl::StrCat(
        "set seed 1\nset display off\n", opponent, " gnubg\n", opponent,
        " chequerplay evaluation plies 0\n", opponent,
        " cubedecision evaluation plies 0\nset player ", ours, " external ",
        address, "new match 5\nexport match mat ", ours, ".mat\n"));
    const nlohmann::json score =
        Replay(absl::StrCat(ours, ".mat")).back()["match_score"];
    EXPECT_GE(std::max(score[0], score[1]), 5);
  }
  EXPECT_EQ(engine.errors(), greeting);
}

}  // namespace
}  // namespace spar
