// Matches that GNU Backgammon played, each as it wrote it in two formats.

#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "games/backgammon/board.h"
#include "games/backgammon/position.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::backgammon {
namespace {

// The row of matches.tsv from `games` on.
std::string Summarise(const std::vector<Record>& games) {
  int plays = 0;
  int no_plays = 0;
  int doubles = 0;
  std::vector<std::string> results;
  std::vector<std::string> finals;
  for (const Record& game : games) {
    const Tally& tally = game.tally.value();
    plays += tally.plays;
    no_plays += std::ranges::count(game.moves, kNoPlay);
    doubles += tally.doubles;
    results.push_back(absl::StrCat(tally.points > 0 ? "W+" : "B+",
                                   std::abs(tally.points), ":", tally.ending));
    finals.push_back(tally.final);
  }
  return absl::StrCat(
      games.size(), "\t", absl::StrJoin(games.back().tally->score, "\t"), "\t",
      plays, "\t", no_plays, "\t", doubles, "\t", absl::StrJoin(results, ","),
      "\t", absl::StrJoin(finals, ","));
}

bool IsCrawfordGame(const Record& game) {
  return static_cast<const Position&>(*game.start).standing().crawford;
}

TEST(BackgammonMatches, BothFormatsReplayToTheKnownPositionsAndScores) {
  const Path folder = "../shared/reference/backgammon/matches";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const std::vector<std::string> rows = absl::StrSplit(
      Must(ReadFile(folder / "matches.tsv", 1 << 20)), '\n', absl::SkipEmpty());
  ASSERT_EQ(rows.size(), 5);
  for (const std::string& row : std::span(rows).subspan(1)) {
    const std::vector<std::string> cells =
        absl::StrSplit(row, absl::MaxSplits('\t', 3));
    for (const char* extension : {".mat", ".sgf"}) {
      SCOPED_TRACE(cells[0] + extension);
      const MatchFile file = ReadPath(folder / (cells[0] + extension));
      ASSERT_THAT(file.errors, testing::IsEmpty());
      EXPECT_EQ(file.games[0].game->name(),
                absl::StrCat("backgammon,",
                             cells[0].starts_with("cube_") ? "cube=yes," : "",
                             "match=", cells[1]));
      EXPECT_EQ(std::ranges::count_if(file.games, IsCrawfordGame),
                cells[0].starts_with("cube_"));
      EXPECT_EQ(Summarise(file.games), cells[3]);
    }
  }
}

}  // namespace
}  // namespace spar::backgammon
