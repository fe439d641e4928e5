// What every game of the registry must pass, by each of its module's examples.

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "games/module.h"
#include "games/record.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

struct Features {
  std::vector<PointBits> points;
  std::vector<float> globals;

  bool operator==(const Features&) const = default;
};

// Starts from `rubbish`, to show that Encode writes everything.
Features FeaturesOf(const Game& game, const State& state, int rubbish) {
  Features features = {
      .points = std::vector<PointBits>(game.encoding().points(), rubbish),
      .globals = std::vector<float>(game.encoding().globals,
                                    static_cast<float>(rubbish))};
  state.Encode(features.points, features.globals);
  return features;
}

std::set<Move> SetOf(std::span<const Move> moves) {
  return {moves.begin(), moves.end()};
}

void CheckMoves(const Game& game, const State& state, Random& random) {
  std::vector<Move> buffer(game.max_legal_moves());
  const std::span<const Move> listed = state.LegalMoves(buffer);
  const std::set<Move> legal = SetOf(listed);
  ASSERT_TRUE(!legal.empty() && legal.size() == listed.size());

  std::set<int> indices;
  float chances = 0;
  for (const Move move : legal) {
    ASSERT_TRUE(state.IsLegal(move));
    chances += state.Chance(move);
    if (state.turn() == Turn::kChance || game.encoding().policy_size() == 0)
      continue;
    const int index = state.PolicyIndex(move);
    ASSERT_TRUE(index >= 0 && index < game.encoding().policy_size());
    ASSERT_TRUE(indices.insert(index).second);
  }
  if (state.turn() == Turn::kChance) {
    ASSERT_NEAR(chances, 1, 1e-5);
  }

  for (const Move stranger :
       {random(), static_cast<Move>(random.Below(game.max_legal_moves()))}) {
    ASSERT_TRUE(state.IsLegal(stranger) == legal.contains(stranger));
  }
  const std::set<Move> plausible = SetOf(state.PlausibleMoves(buffer));
  ASSERT_TRUE(!plausible.empty() && std::ranges::includes(legal, plausible));
}

void CheckPerfectMoves(const Game& game, const State& state) {
  std::vector<Move> buffer(game.max_legal_moves());
  const std::span<const Move> moves = state.PerfectMoves(buffer);
  const std::optional<Outcome> exact = state.ExactResult();
  ASSERT_TRUE(exact.has_value() != moves.empty());
  for (const Move move : moves) {
    const std::unique_ptr<State> after = state.Clone();
    ASSERT_TRUE(after->IsLegal(move));
    after->Play(move);
    const std::optional<Outcome> kept =
        after->turn() == Turn::kOver ? after->Result() : after->ExactResult();
    ASSERT_TRUE(kept && exact && kept->chances == exact->chances &&
                kept->score == exact->score);
  }
}

void CheckResult(const Game& game, const State& state) {
  std::vector<Move> buffer(game.max_legal_moves());
  ASSERT_TRUE(state.LegalMoves(buffer).empty());
  const Outcome result = state.Result();
  ASSERT_TRUE(std::reduce(result.chances.begin(), result.chances.end()) == 1);
  ASSERT_TRUE(game.Utility(Opposite(result, game.encoding())) ==
              -game.Utility(result));
}

void PlayAtRandom(const Game& game, uint64_t seed) {
  Random random(seed);
  const std::unique_ptr<State> state = game.Start();
  const std::unique_ptr<State> copy = game.Start();
  std::vector<Move> buffer(game.max_legal_moves());
  Transcript transcript;
  for (const Move move : game.RandomOpening(random)) {
    ASSERT_TRUE(state->IsLegal(move));
    state->Play(transcript.moves.emplace_back(move));
  }

  while (state->turn() != Turn::kOver) {
    ASSERT_TRUE(std::ssize(transcript.moves) < game.max_length());
    CheckMoves(game, *state, random);
    CheckPerfectMoves(game, *state);
    const std::span<const Move> moves = state->LegalMoves(buffer);
    const Move move = moves[random.Below(static_cast<int>(moves.size()))];
    ASSERT_TRUE(Must(state->ParseMove(state->FormatMove(move))) == move);

    copy->CopyFrom(*state);
    copy->Play(move);
    state->Play(transcript.moves.emplace_back(move));
    const Features features = FeaturesOf(game, *state, 0);
    ASSERT_TRUE(features == FeaturesOf(game, *copy, -1));
    for (const uint64_t bits : features.points)
      ASSERT_TRUE((bits >> game.encoding().planes) == 0U);
  }
  CheckResult(game, *state);
  ASSERT_TRUE(!game.FormatRecord(transcript).empty());
}

class EveryGame : public testing::TestWithParam<std::string> {};

TEST_P(EveryGame, KeepsItsPromisesThroughRandomPlay) {
  const auto game = Must(MakeGame(GetParam()));
  const int games = std::clamp(8000 / game->max_length(),
                               game->any_board_size() ? 1 : 4, 100);
  for (int seed = 0; seed < games; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    PlayAtRandom(*game, seed);
    if (HasFailure()) return;
  }
}

TEST_P(EveryGame, IsFoundAgainByItsName) {
  EXPECT_EQ(Must(MakeGame(GetParam()))->name(), GetParam());
}

TEST_P(EveryGame, HasDistinctSymmetriesThatBeginWithTheIdentity) {
  const auto game = Must(MakeGame(GetParam()));
  Symmetry identity(game->encoding().points());
  std::iota(identity.begin(), identity.end(), 0);
  const std::span<const Symmetry> symmetries = game->symmetries();
  EXPECT_EQ(symmetries.front(), identity);
  EXPECT_EQ(std::set(symmetries.begin(), symmetries.end()).size(),
            symmetries.size());
  for (const Symmetry& symmetry : symmetries)
    EXPECT_TRUE(std::ranges::is_permutation(symmetry, identity));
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
