#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

std::vector<nlohmann::json> ObjectsOnLines(const std::string& text) {
  std::vector<nlohmann::json> objects;
  for (const std::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty()))
    objects.push_back(nlohmann::json::parse(line));
  return objects;
}

TEST(SystemGoRecords, ReplayCountsWithoutTheChainsThatAreNamed) {
  const ScratchFolder folder;
  folder.Write("a.sgf", "(;SZ[5]KM[0.5]AB[ca:ce]AW[da:de][aa:ab];B[ee];W[ed])");
  EXPECT_EQ(
      OutputOf(folder, {"replay", "a.sgf", "--dead", "A5"}),
      "game 1, line 1: go5,komi=0.5; 2 moves; Black took 0 and White 1; W+7.5 "
      "as it stands; with 2 dead, B+6.5 by territory and B+4.5 by area\n");
}

TEST(SystemGoRecords, AMatchsGamesReplayToTheirResults) {
  const ScratchFolder folder;
  const std::string name = "go7,komi=0.5,scoring=territory,handicap=2";
  OutputOf(folder, {"match", name, "random", "random", "--games", "2", "--seed",
                    "1", "--records", "games.sgf"});
  const Finished replay =
      Process(folder.path(), "/bin/sh",
              {"-c", "\"$0\" replay - --json < games.sgf", SparBinary()})
          .Wait();
  const std::vector<nlohmann::json> games = ObjectsOnLines(replay.output);
  ASSERT_EQ(games.size(), 2);
  for (const nlohmann::json& game : games) {
    EXPECT_EQ(game["game"], name);
    const std::string result = game["result"];
    EXPECT_EQ(game["score"],
              (result[0] == 'B' ? 1 : -1) * std::stod(result.substr(2)));
  }
}

TEST(SystemGoRecords, AnalyseTakesEachGamesBoardFromTheFile) {
  const ScratchFolder folder;
  folder.Write("net.safetensors", TinyModelFile("go5", 1));
  folder.Write("in.sgf",
               "(;SZ[7]RU[Japanese]AB[aa];W[dd]C[Mine];W[ee])(;SZ[4];B[bb])");
  const Words command = {"analyse", "net.safetensors", "in.sgf",  "--visits",
                         "8",       "--backend",       "winograd"};
  EXPECT_THAT(OutputOf(folder, command), HasSubstr("     2  W E3"));

  Words more = command;
  more.insert(more.end(), {"--json", "--out", "out.sgf"});
  const std::vector<nlohmann::json> turns =
      ObjectsOnLines(OutputOf(folder, more));
  ASSERT_EQ(turns.size(), 3 + 2);
  EXPECT_EQ(turns[1]["position"], "black=A7 turn=W D4 pass");
  EXPECT_EQ(turns[1]["colour"], "W");
  EXPECT_EQ(turns[4]["position"], "B3");
  EXPECT_EQ(turns[4]["moves"].size(), 10);
  EXPECT_EQ(turns[4]["score_lead"], turns[4]["moves"][0]["score_lead"]);
  EXPECT_THAT(Must(ReadFile(folder / "out.sgf", 1 << 20)),
              HasSubstr("W[dd]C[Mine\n\nSpar: Black wins"));
  EXPECT_EQ(ObjectsOnLines(OutputOf(folder, {"replay", "out.sgf", "--json"}))
                .at(0)["final"],
            turns[2]["position"]);
}

}  // namespace
}  // namespace spar
