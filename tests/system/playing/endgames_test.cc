#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/known_answers.h"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

// Its network is untrained, so whatever it knows comes from the tables.
class SparEndgames : public testing::Test {
 protected:
  SparEndgames() {
    setenv("SPAR_TABLES", "", /*replace=*/1);
    folder_.Write("net.safetensors", TinyModelFile("english", 1));
  }
  ~SparEndgames() override { unsetenv("SPAR_TABLES"); }

  Finished Analyse(const std::string& fen) {
    return Spar(folder_, {"analyse", "net.safetensors", "--position", fen,
                          "--visits", "1", "--json"});
  }

  ScratchFolder folder_;
};

TEST_F(SparEndgames, TheBooksEndingsOfUpToFourPiecesAreExact) {
  int tried = 0;
  for (const auto& row : KnownAnswers("draughts_endings.tsv")) {
    const std::string& fen = row[1];
    if (std::ranges::count(fen, ',') > 2) continue;
    const Finished run = Analyse(fen);
    EXPECT_EQ(absl::StrContains(run.errors, "building"), tried++ == 0);
    const auto analysis = nlohmann::json::parse(run.output);
    EXPECT_EQ(analysis["exact"], true) << row[0];
    EXPECT_EQ(analysis["value"], row[2] == "draw" ? 0 : 1) << row[0];
    std::vector<std::string> keeping;
    for (const auto& move : analysis["moves"]) {
      EXPECT_EQ(move["exact"], true);
      if (move["value"] == analysis["value"]) keeping.push_back(move["move"]);
    }
    if (row[3] == "-") continue;
    EXPECT_THAT(keeping,
                testing::UnorderedElementsAreArray(
                    std::vector<std::string>(absl::StrSplit(row[3], ' '))));
  }
  EXPECT_EQ(tried, 6);
  EXPECT_TRUE(std::filesystem::exists(folder_ / ".cache/spar/tables"));
}

TEST_F(SparEndgames, TheFirstPositionIsWonAgainstTheBestDefence) {
  const std::string result = OutputOf(
      folder_, {"match", "english,fen=B:WK8,30:B22,27",
                "net.safetensors,visits=1", "net.safetensors,visits=50",
                "--games", "2", "--records", "games.pdn", "--json"});
  EXPECT_EQ(Field(result, "wins"), 1);
  EXPECT_EQ(Field(result, "losses"), 1);
  EXPECT_THAT(Must(ReadFile(folder_ / "games.pdn", 1 << 20)),
              testing::Not(HasSubstr("0-1")));
}

TEST_F(SparEndgames, TheyStayInMemoryIfTheirFolderCannotBeWritten) {
  setenv("SPAR_TABLES", folder_.Write("a file", "").c_str(), /*replace=*/1);
  const Finished run = Analyse("W:WK19,K23:BK28");
  EXPECT_THAT(run.errors, HasSubstr("keeping the tables in memory"));
  EXPECT_EQ(Field(run.output, "value"), 1);
  EXPECT_THAT(Spar(folder_, {"tables", "english", "--pieces", "2"}).errors,
              HasSubstr("error: cannot write"));
}

TEST_F(SparEndgames, TheCommandBuildsThemAndRefusesWhatItCannot) {
  EXPECT_THAT(Spar(folder_, {"tables", "polish", "--pieces", "3"}).errors,
              HasSubstr("[####"));
  EXPECT_EQ(Spar(folder_, {"tables", "polish", "--pieces", "3"}).errors, "");
  EXPECT_THAT(
      Spar(folder_, {"tables", "international", "--pieces", "6"}).errors,
      HasSubstr("have 2 to 5"));
  EXPECT_THAT(Spar(folder_, {"tables", "go9"}).errors,
              HasSubstr("go9 has no tables"));
}

}  // namespace
}  // namespace spar
