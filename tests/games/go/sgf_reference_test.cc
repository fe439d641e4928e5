// The known answers in forms.tsv, book.tsv and rules.tsv, through the readers.

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/record_count.h"
#include "games/go/scoring/count.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"
#include "tests/support/reference_table.h"

namespace spar::go {
namespace {

RecordCount CountLess(const Record& record, std::string_view dead = "none") {
  return Must(
      CountRecord(record, Must(ParsePointList(*RulesOf(*record.game),
                                              dead == "none" ? "" : dead))));
}

class GoSgfReference : public testing::Test {
 protected:
  using Row = std::vector<std::string>;

  void SetUp() override {
    if (!std::filesystem::exists(folder_))
      GTEST_SKIP() << folder_ << " is absent";
  }

  std::vector<Row> Rows(const char* table) const {
    return ReadTable(folder_ / table);
  }
  std::string Contents(const std::string& file) const {
    return Must(ReadFile(folder_ / file, kMaxRecordFileBytes));
  }

 private:
  Path folder_ = "../shared/reference/go";
};

TEST_F(GoSgfReference, EveryFormIsRead) {
  const std::vector<Row> rows = Rows("forms.tsv");
  ASSERT_EQ(rows.size(), 24);
  for (const Row& row : rows) {
    SCOPED_TRACE(row[0]);
    const GamesRead read = ReadGames(Contents(row[0]));
    EXPECT_TRUE(read.errors.empty());
    ASSERT_EQ(read.games.size(), std::stoi(row[3]));
    const Record& game = read.games.front();
    const auto& start = static_cast<const Position&>(*game.start);
    EXPECT_EQ(start.rules().size, std::stoi(row[4]));
    EXPECT_EQ(start.rules().komi - CountLess(game).handicap_points,
              row[5] == "-" ? 0 : std::stof(row[5]));
    EXPECT_EQ(game.moves.size() - game.implied.size(), std::stoi(row[6]));
    EXPECT_EQ(CountLess(game).passes, std::stoi(row[7]));
    EXPECT_EQ(SetUpOf(start).black.size(), std::stoi(row[8]));
    EXPECT_EQ(SetUpOf(start).white.size(), std::stoi(row[9]));
  }
}

TEST_F(GoSgfReference, TheBooksGamesReplayFromSgfAndFromItsOwnNotations) {
  int games = 0;
  for (const Row& row : Rows("book.tsv")) {
    if (row[4] == "omitted") continue;
    SCOPED_TRACE(row[1]);
    ++games;
    const Record game = FirstGame(Contents(row[1]));
    const RecordCount count = CountLess(game);
    EXPECT_EQ(game.moves.size(), std::stoi(row[5]));
    EXPECT_EQ(count.captures[0], std::stoi(row[6]));
    EXPECT_EQ(count.captures[1], std::stoi(row[7]));
    EXPECT_EQ(count.score, std::stof(row[8]));
    if (row[11] != "-") {
      EXPECT_EQ(CountLess(game, row[10]).territory, std::stof(row[11]));
    }
    const Record list = FirstGame(row[13], {.game = game.game});
    EXPECT_EQ(TagOf(list, "notation"), absl::AsciiStrToLower(row[3]));
    EXPECT_EQ(list.moves, game.moves);
  }
  EXPECT_EQ(games, 11);
}

TEST_F(GoSgfReference, PositionsCountAsListed) {
  int counts = 0;
  for (const Row& row : Rows("rules.tsv")) {
    if (row[1] != "area" && row[1] != "territory") continue;
    SCOPED_TRACE(row[0]);
    ++counts;
    const Record game = FirstGame(Contents(row[0]));
    EXPECT_EQ(row[1] == "area" ? CountLess(game).score
                               : CountLess(game, row[2].substr(6)).territory,
              std::stof(row[3]));
  }
  EXPECT_EQ(counts, 15);
}

}  // namespace
}  // namespace spar::go
