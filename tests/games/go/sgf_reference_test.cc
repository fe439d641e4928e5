// The readers, on other programs' files and on known answers.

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
#include "tests/support/known_answers.h"

namespace spar::go {
namespace {

RecordCount CountLess(const Record& record, std::string_view dead = "none") {
  return Must(
      CountRecord(record, Must(ParsePointList(*RulesOf(*record.game),
                                              dead == "none" ? "" : dead))));
}

using Row = std::vector<std::string>;

TEST(GoSgfOfOtherPrograms, EveryFormIsRead) {
  const Path folder = "../shared/reference/go";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const std::vector<Row> rows = ReadTable(folder / "forms.tsv");
  ASSERT_EQ(rows.size(), 24);
  for (const Row& row : rows) {
    SCOPED_TRACE(row[0]);
    const GamesRead read =
        ReadGames(Must(ReadFile(folder / row[0], kMaxRecordFileBytes)));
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

TEST(GoSgfKnownAnswers, TheBooksGamesReplayFromSgfAndFromItsOwnNotations) {
  int games = 0;
  for (const Row& row : KnownAnswers("go_cheshire.tsv")) {
    SCOPED_TRACE(row[0]);
    ++games;
    const Record game = FirstGame(row.back());
    const RecordCount count = CountLess(game);
    EXPECT_EQ(game.moves.size(), std::stoi(row[2]));
    EXPECT_EQ(count.captures[0], std::stoi(row[3]));
    EXPECT_EQ(count.captures[1], std::stoi(row[4]));
    EXPECT_EQ(count.score, std::stof(row[5]));
    if (row[7] != "-") {
      EXPECT_EQ(CountLess(game, row[6]).territory, std::stof(row[7]));
    }
    const Record list = FirstGame(row[8], {.game = game.game});
    EXPECT_EQ(TagOf(list, "notation"), absl::AsciiStrToLower(row[1]));
    EXPECT_EQ(list.moves, game.moves);
  }
  EXPECT_EQ(games, 11);
}

TEST(GoSgfKnownAnswers, PositionsCountAsListed) {
  int counts = 0;
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "area" && row[1] != "territory") continue;
    SCOPED_TRACE(row[0]);
    ++counts;
    const Record game = FirstGame(row.back());
    EXPECT_EQ(row[1] == "area" ? CountLess(game).score
                               : CountLess(game, row[2].substr(6)).territory,
              std::stof(row[3]));
  }
  EXPECT_EQ(counts, 15);
}

}  // namespace
}  // namespace spar::go
