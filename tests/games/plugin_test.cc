#include <cstdlib>
#include <memory>
#include <string>

#include "games/board_view.h"
#include "games/check/check_game.h"
#include "games/plugin/loader.h"
#include "games/record.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/plugins.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<std::shared_ptr<const Game>> LoadGame(const std::string& name) {
  const absl::StatusOr<std::string> loaded =
      plugin::LoadPlugin(PluginFile(name));
  return loaded.ok() ? MakeGame(*loaded) : loaded.status();
}

// It is loaded in the check's own process, so each fault has a fresh start.
absl::Status CheckWith(const std::string& fault) {
  const auto load = [&] {
    setenv("FAULT", fault.c_str(), /*replace=*/1);
    return LoadGame("faulty");
  };
  return CheckGame(load, {.games = 20,
                          .patience = absl::Seconds(fault == "hang" ? 3 : 60)})
      .status();
}

TEST(CheckGame, PassesSoundGames) {
  for (const char* name : {"connect4", "starter", "pig", "pawns", "faulty"})
    EXPECT_EQ(
        Must(CheckGame([&] { return LoadGame(name); }, {.games = 30})).games,
        30);
}

TEST(CheckGame, NamesEachBrokenPromiseWithTheMovesThatShowIt) {
  const std::string two = ", after these moves: [0-9]+ [0-9]+$";
  const std::string three = ", after these moves: [0-9]+ [0-9]+ [0-9]+$";
  for (const auto& [fault, problem] :
       std::vector<std::pair<std::string, std::string>>{
           {"repeat", "the move [0-9]+ is listed twice"},
           {"stuck", "has no move"},
           {"outside", "the move 26 has the policy index 25, but"},
           {"index", "have one policy index" + two},
           {"names", "two moves have the name same" + two},
           {"spaces", "'a b' is not one word"},
           {"chances", "add up to 11.5, not 1" + two},
           {"symmetry", "symmetry 1 changes the result"},
           {"shared", "changed the original too" + three},
           {"random",
            "a copy of the position differs after the same move" + three},
           {"endless", "has not ended within its limit of 25 moves"},
           {"result", "the result is 7"},
           {"solve", "solved result"},
           {"crash", "crashed \\(Aborted\\) in the last move.*" + three},
           {"plane", "crashed"},
           {"hang", "hung in the last move.*" + three},
           {"load", "crashed \\(Aborted\\) while it was loaded"}}) {
    const absl::Status status = CheckWith(fault);
    EXPECT_TRUE(absl::IsAborted(status)) << fault;
    EXPECT_THAT(status.message(), ContainsRegex(problem)) << fault;
  }
}

TEST(Plugin, ABadSpecIsRefusedWithItsField) {
  EXPECT_THAT(CheckWith("rows").message(),
              HasSubstr("rows = 99, which must be"));
  EXPECT_THAT(CheckWith("permutation").message(),
              HasSubstr("symmetry 1: its planes"));
  EXPECT_THAT(CheckWith("built-in").message(), HasSubstr("name of a built-in"));
}

TEST(Plugin, IsNeverLoadedByAPathInAName) {
  EXPECT_THAT(ErrorOf(MakeGame(PluginFile("pig"))), HasSubstr("unknown game"));
  const Path folder = Path(PluginFile("pig")).parent_path();
  setenv("SPAR_GAME_PATH", folder.parent_path().c_str(), /*replace=*/1);
  EXPECT_THAT(ErrorOf(MakeGame("plugins/pig")), HasSubstr("unknown game"));
  setenv("SPAR_GAME_PATH", (":/absent:" + folder.string()).c_str(), 1);
  EXPECT_EQ(Must(MakeGame("pig"))->name(), "pig");
  unsetenv("SPAR_GAME_PATH");
}

// Stored runs and models hold it.
TEST(Plugin, ItsFingerprintStaysTheSame) {
  EXPECT_EQ(Must(LoadGame("pig"))->trained_as(),
            "pig,fingerprint=99682d-ca7f57");
  EXPECT_EQ(Must(LoadGame("pawns"))->trained_as(),
            "pawns,fingerprint=c05c06-d1bcab");
}

TEST(Plugin, ItsSymmetriesAreCombined) {
  EXPECT_EQ(Must(LoadGame("starter"))->symmetries().size(), 8);
}

// All 7^7 sequences but the 7 that overfill a column, and the known number of
// games of noughts and crosses that last nine moves.
TEST(Plugin, TheExamplesHaveTheKnownCounts) {
  const auto connect4 = Must(LoadGame("connect4"));
  EXPECT_EQ(connect4->CountSequences(*connect4->Start(), 7), 823'536);
  const auto starter = Must(LoadGame("starter"));
  EXPECT_EQ(starter->CountSequences(*starter->Start(), 9), 127'872);
}

TEST(Plugin, IsDrawnFromItsInputsWithTheMovesInTheirPlaces) {
  const auto state = Must(Must(LoadGame("starter"))->ParsePosition("B2 a3 c1"));
  EXPECT_EQ(state->Diagram(), "  o b3 c3\n a2  X c2\n a1 b1  X\n");
  const BoardView& view = state->view();
  EXPECT_EQ(view.Draw(*state)["pieces"], "o...X...X");
  EXPECT_EQ(Must(view.Enter(*state, std::array{BoardStep{1, 1}})).move, 1);
  EXPECT_FALSE(view.Enter(*state, std::array{BoardStep{0, 0}}).ok());
}

TEST(Plugin, ABadPositionIsRefusedWithTheLegalMoves) {
  EXPECT_EQ(ErrorOf(Must(LoadGame("pig"))->ParsePosition("4 roll hold")),
            "move 3: 'hold' is not legal here; the rolls are 1 2 3 4 5 6");
}

TEST(Plugin, MayReplaceWhatSparSupplies) {
  const auto game = Must(LoadGame("pawns"));
  const auto start = game->Start();
  EXPECT_THAT(start->view().StepsOf(*start, 37), ElementsAre(BoardStep{12, 9}));
  Random random(1);
  EXPECT_THAT(game->RandomOpening(random),
              ElementsAre(testing::AnyOf(37, 40, 43)));
  const std::string text = game->FormatRecord(
      {.first_player = "A\tnn", .second_player = "Bob", .moves = {37}});
  EXPECT_EQ(text, "A nn\tBob\ta1-a2\t*\t\n");
  std::vector<Move> moves;
  Must(ParseRecords("f.pawns", text, {.likely = game},
                    [&](absl::StatusOr<Record> record) {
                      moves = Must(std::move(record)).moves;
                      return absl::OkStatus();
                    }));
  EXPECT_THAT(moves, ElementsAre(37));
}

}  // namespace
}  // namespace spar
