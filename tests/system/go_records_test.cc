#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/reference_table.h"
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

// How many stones of a colour a position sets up.
int SetUpStones(const std::string& position, const std::string& colour) {
  for (const std::string_view word : absl::StrSplit(position, ' ')) {
    if (word.starts_with(colour)) return 1 + std::ranges::count(word, ',');
  }
  return 0;
}

class SystemGoReference : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(reference_))
      GTEST_SKIP() << reference_ << " is absent";
  }

  std::vector<Words> Rows(const char* table) const {
    return ReadTable(reference_ / table);
  }
  std::vector<nlohmann::json> Replay(const Path& file,
                                     Words options = {}) const {
    options.insert(options.begin(), {"replay", reference_ / file, "--json"});
    return ObjectsOnLines(OutputOf(folder_, options));
  }

  const ScratchFolder folder_;
  const Path reference_ = std::filesystem::absolute("../shared/reference/go");
};

TEST_F(SystemGoReference, EveryFormOfSgfIsRead) {
  const std::vector<Words> rows = Rows("forms.tsv");
  ASSERT_EQ(rows.size(), 24);
  for (const Words& row : rows) {
    SCOPED_TRACE(row[0]);
    const std::vector<nlohmann::json> games = Replay(row[0]);
    ASSERT_EQ(games.size(), std::stoi(row[3]));
    const nlohmann::json& game = games.front();
    EXPECT_EQ(game["size"], std::stoi(row[4]));
    EXPECT_EQ(game["komi"], row[5] == "-" ? 0 : std::stod(row[5]));
    EXPECT_EQ(game["moves"], std::stoi(row[6]));
    EXPECT_EQ(game["passes"], std::stoi(row[7]));
    EXPECT_EQ(SetUpStones(game["final"], "black"), std::stoi(row[8]));
    EXPECT_EQ(SetUpStones(game["final"], "white"), std::stoi(row[9]));
  }
}

TEST_F(SystemGoReference, TheBooksGamesReplayFromSgfAndFromItsOwnNotations) {
  int games = 0;
  for (const Words& row : Rows("book.tsv")) {
    if (row[4] == "omitted") continue;
    SCOPED_TRACE(row[1]);
    ++games;
    const bool counted = row[11] != "-";
    const nlohmann::json game =
        Replay(row[1], {"--dead", counted ? row[10] : "none"}).at(0);
    EXPECT_EQ(game["moves"], std::stoi(row[5]));
    EXPECT_EQ(game["captures"][0], std::stoi(row[6]));
    EXPECT_EQ(game["captures"][1], std::stoi(row[7]));
    EXPECT_EQ(game["score"], std::stod(row[8]));
    if (counted) {
      EXPECT_EQ(game["territory"], std::stod(row[11]));
    }
    const nlohmann::json list =
        Replay(folder_.Write("moves", row[13]), {"--game", game["game"]}).at(0);
    EXPECT_EQ(list["notation"], absl::AsciiStrToLower(row[3]));
    EXPECT_EQ(list["final"], game["final"]);
  }
  EXPECT_EQ(games, 11);
}

TEST_F(SystemGoReference, PositionsCountAsListed) {
  int counts = 0;
  for (const Words& row : Rows("rules.tsv")) {
    if (row[1] != "area" && row[1] != "territory") continue;
    SCOPED_TRACE(row[0]);
    ++counts;
    const bool area = row[1] == "area";
    const nlohmann::json game =
        Replay(row[0], {"--dead", area ? "none" : row[2].substr(6)}).at(0);
    EXPECT_EQ(game[area ? "score" : "territory"], std::stod(row[3]));
  }
  EXPECT_EQ(counts, 15);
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
