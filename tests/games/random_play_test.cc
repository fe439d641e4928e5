// What every game of the registry must pass, by each of its module's examples.

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "games/check/promises.h"
#include "games/module.h"
#include "games/record.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

int RandomGamesOf(const Game& game) {
  return std::clamp(8000 / game.max_length(), game.any_board_size() ? 1 : 4,
                    100);
}

class EveryGame : public testing::TestWithParam<std::string> {};

TEST_P(EveryGame, KeepsItsPromisesThroughRandomPlay) {
  const auto game = Must(MakeGame(GetParam()));
  const auto trail = std::make_unique<Trail>();
  for (int seed = 0; seed < RandomGamesOf(*game); ++seed) {
    ASSERT_EQ(CheckRandomGame(*game, seed, *trail), absl::OkStatus())
        << trail->moves.text();
  }
}

// check-game asks less: it samples IsLegal, allows for a plug-in's rounding,
// and does not encode a finished game.
TEST_P(EveryGame, HasOnlyLegalMovesExactChancesAndWholeEncodings) {
  const auto game = Must(MakeGame(GetParam()));
  const auto features = [&](const State& state, int rubbish) {
    std::vector<PointBits> points(game->encoding().points(), rubbish);
    std::vector<float> globals(game->encoding().globals,
                               static_cast<float>(rubbish));
    state.Encode(points, globals);
    return std::pair(points, globals);
  };
  std::vector<Move> room(game->max_legal_moves());
  for (int seed = 0; seed < RandomGamesOf(*game); ++seed) {
    Random random(seed);
    const std::unique_ptr<State> state = game->Start();
    for (const Move move : game->RandomOpening(random)) state->Play(move);
    while (state->turn() != Turn::kOver) {
      const std::span<const Move> moves = state->LegalMoves(room);
      float chances = 0;
      for (const Move move : moves) {
        ASSERT_TRUE(state->IsLegal(move));
        chances += state->Chance(move);
      }
      if (state->turn() == Turn::kChance) {
        ASSERT_NEAR(chances, 1, 1e-5);
      }
      state->Play(moves[random.Below(static_cast<int>(moves.size()))]);
    }
    const auto end = features(*state, 0);
    ASSERT_TRUE(end == features(*state->Clone(), -1));
    for (const uint64_t bits : end.first)
      ASSERT_TRUE((bits >> game->encoding().planes) == 0U);
  }
}

TEST_P(EveryGame, IsFoundAgainByItsName) {
  EXPECT_EQ(Must(MakeGame(GetParam()))->name(), GetParam());
}

TEST_P(EveryGame, HasDistinctSymmetriesThatBeginWithTheIdentity) {
  const auto game = Must(MakeGame(GetParam()));
  const Symmetry identity = Symmetry::Identity(game->encoding());
  const std::span<const Symmetry> symmetries = game->symmetries();
  EXPECT_EQ(symmetries.front(), identity);
  EXPECT_EQ(std::set(symmetries.begin(), symmetries.end()).size(),
            symmetries.size());
  for (const Symmetry& symmetry : symmetries)
    EXPECT_TRUE(std::ranges::is_permutation(symmetry.points, identity.points));
}

TEST_P(EveryGame, ReadsItsOwnRecordsByTheirContent) {
  const auto game = Must(MakeGame(GetParam()));
  const std::unique_ptr<State> state = game->Start();
  std::vector<Move> room(game->max_legal_moves());
  Transcript transcript = {
      .first_player = "Ann", .second_player = "Bob", .moves = {}};
  while (transcript.moves.size() < 6 && state->turn() != Turn::kOver)
    state->Play(transcript.moves.emplace_back(state->PlausibleMoves(room)[0]));
  int games = 0;
  Must(ParseRecords(
      "f", game->FormatRecord(transcript), {},
      [&](absl::StatusOr<Record> read) {
        const Record record = Must(std::move(read));
        EXPECT_EQ(record.game->family(), game->family());
        EXPECT_EQ(record.Final()->Diagram(), state->Diagram());
        ++games;
        return game->record_format().Summarise(record, {}).status();
      }));
  EXPECT_EQ(games, 1);
}

TEST(Registry, ABadNameIsRefusedWithItsCause) {
  EXPECT_THAT(ErrorOf(MakeGame("chess")), HasSubstr("unknown game 'chess'"));
  EXPECT_THAT(ErrorOf(MakeGame("gomoku")), HasSubstr("unknown game 'gomoku'"));
  EXPECT_THAT(ErrorOf(MakeGame("go20")), HasSubstr("from 2 to 19"));
  EXPECT_THAT(ErrorOf(MakeGame("go9,komi=nan")),
              HasSubstr("komi must be a number"));
  EXPECT_THAT(ErrorOf(MakeGame("go9,kommi=7")),
              HasSubstr("unknown option 'kommi'"));
}

std::vector<std::string> AllExamples() {
  std::vector<std::string> all;
  for (const GameModule& module : GameModules()) {
    const auto& names =
        module.examples.empty() ? module.families : module.examples;
    all.insert(all.end(), names.begin(), names.end());
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryGame, testing::ValuesIn(AllExamples()));

}  // namespace
}  // namespace spar
