#include "search/self_play.h"

#include <algorithm>
#include <cmath>

#include "games/endgame_tables.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

std::vector<PlayedGame> PlayGames(const std::shared_ptr<const Game>& game,
                                  const SelfPlayOptions& options, int count,
                                  uint64_t seed,
                                  const net::Network& network = FakeNetwork()) {
  SelfPlay self_play(game, options, network, seed);
  std::vector<PlayedGame> games;
  while (std::ssize(games) < count) {
    for (PlayedGame& played : Must(self_play.Step()))
      games.push_back(std::move(played));
  }
  return games;
}

std::vector<Move> AllMoves(const std::vector<PlayedGame>& games) {
  std::vector<Move> moves;
  for (const PlayedGame& game : games) {
    for (const PlayedMove& played : game.moves) moves.push_back(played.move);
  }
  return moves;
}

double TrainedShare(const std::vector<PlayedGame>& games) {
  double trained = 0;
  for (const PlayedGame& game : games) {
    for (const PlayedMove& played : game.moves)
      trained += played.policy.empty() ? 0 : 1;
  }
  return trained / static_cast<double>(AllMoves(games).size());
}

TEST(SelfPlay, GamesAreLegalAndFinishedWithPoliciesOverLegalMoves) {
  const auto game = Must(MakeGame("go5"));
  for (const PlayedGame& record : PlayGames(
           game, {.parallel_games = 4, .simulations = 8, .cheap_share = 0.5F},
           20, 1)) {
    const auto state = game->Start();
    for (const PlayedMove& played : record.moves) {
      float total = 0;
      for (const PolicyShare& entry : played.policy) {
        EXPECT_TRUE(state->IsLegal(entry.index));
        total += entry.share;
      }
      EXPECT_NEAR(total, played.policy.empty() ? 0 : 1, 1e-5);
      EXPECT_NEAR(played.expected.chances[0] + played.expected.chances[1], 1,
                  1e-5);
      ASSERT_TRUE(state->IsLegal(played.move));
      state->Play(played.move);
    }
    EXPECT_EQ(state->turn(), Turn::kOver);
  }
}

TEST(SelfPlay, AnEndingInTheTablesIsPlayedPerfectlyAndValuedExactly) {
  const auto game = Must(MakeGame("english,fen=W:WK19,K23:BK28"));
  Must(game->endgame_tables()->Open({.folder = {}, .pieces = 3}));
  for (const PlayedGame& record :
       PlayGames(game, {.cheap_share = 0.5F}, 10, 1)) {
    EXPECT_EQ(record.moves.size(), 15);
    for (const PlayedMove& played : record.moves)
      EXPECT_FLOAT_EQ(game->Value(played.expected), -1);
  }
}

TEST(SelfPlay, AGameThatTheFirstRollEndsIsLeftOut) {
  const auto game = std::make_shared<ToyGame>(std::vector<ToyPosition>{
      {.turn = Turn::kChance, .next = {1, 2}, .chances = {0.5F, 0.5F}},
      {.first_wins = 1},
      {.turn = Turn::kFirst, .next = {1, 1}}});
  for (const PlayedGame& record : PlayGames(game, {}, 20, 1))
    EXPECT_EQ(record.moves.size(), 2);
}

TEST(SelfPlay, KomiVariesAndSomeGamesHaveHandicaps) {
  const auto game = Must(MakeGame("go5,scoring=territory"));
  const SelfPlayOptions options = {.simulations = 0,
                                   .opening = {.moves = 0,
                                               .points_spread = 3,
                                               .extra_moves_share = 0.25F,
                                               .max_extra_moves = 2}};
  double handicaps = 0;
  double squares = 0;
  const std::vector<PlayedGame> games = PlayGames(game, options, 400, 1);
  for (const auto& [odds, moves] : games) {
    handicaps += odds.moves > 0 ? 1 : 0;
    if (odds.moves == 0) squares += odds.points * odds.points;
    const auto state = Must(game->StartWith(odds));
    for (int i = 0; i < std::ssize(moves); ++i) {
      if (i <= odds.moves) {
        EXPECT_EQ(state->turn(), Turn::kFirst);
        EXPECT_EQ(moves[i].policy.empty(), i < odds.moves);
      }
      ASSERT_TRUE(state->IsLegal(moves[i].move));
      state->Play(moves[i].move);
    }
    EXPECT_EQ(state->turn(), Turn::kOver);
  }
  EXPECT_NEAR(handicaps / games.size(), 0.25, 0.06);
  EXPECT_NEAR(std::sqrt(squares / (games.size() - handicaps)), 3, 0.4);
}

TEST(SelfPlay, TheAnswerToAnEarlyPassIsTrainedOnButThePassIsNot) {
  const auto game = Must(MakeGame("go7"));
  const Move pass = Must(game->Start()->ParseMove("pass"));
  const auto early_passes = [&](float blunder_share) {
    int count = 0;
    for (const auto& [odds, moves] :
         PlayGames(game,
                   {.simulations = 2,
                    .opening = {.moves = 0, .blunder_share = blunder_share}},
                   300, 1)) {
      const auto first = std::ranges::find(moves, pass, &PlayedMove::move);
      if (first - moves.begin() >= 15) continue;
      ++count;
      EXPECT_TRUE(first->policy.empty());
      EXPECT_FALSE(std::next(first)->policy.empty());
    }
    return count;
  };
  EXPECT_EQ(early_passes(0), 0);
  EXPECT_GT(early_passes(1), 60);
}

TEST(SelfPlay, GamesThatGoOnFromAnothersMiddleAreWholeAndLegal) {
  const auto game = Must(MakeGame("go5"));
  int restarts = 0;
  for (const auto& [odds, moves] :
       PlayGames(game,
                 {.parallel_games = 2,
                  .simulations = 0,
                  .opening = {.extra_moves_share = 0.3F, .seki_share = 0.2F}},
                 300, 1)) {
    const bool given = moves.front().expected.chances == Outcome().chances;
    restarts += given ? 1 : 0;
    const auto state = Must(game->StartWith(odds));
    for (const PlayedMove& played : moves) {
      ASSERT_TRUE(state->IsLegal(played.move));
      state->Play(played.move);
    }
    EXPECT_EQ(state->turn(), Turn::kOver);
  }
  EXPECT_GT(restarts, 10);
  EXPECT_LE(restarts, 60);
}

TEST(SelfPlay, TheSeedDecidesTheGames) {
  const auto game = Must(MakeGame("go5"));
  const SelfPlayOptions options = {.parallel_games = 3, .simulations = 4};
  EXPECT_EQ(AllMoves(PlayGames(game, options, 5, 1)),
            AllMoves(PlayGames(game, options, 5, 1)));
  EXPECT_NE(AllMoves(PlayGames(game, options, 5, 1)),
            AllMoves(PlayGames(game, options, 5, 2)));
}

TEST(SelfPlay, EveryBatchHoldsOneLeafFromEachGame) {
  SelfPlay self_play(Must(MakeGame("go3")), {.parallel_games = 7},
                     FakeNetwork(), 1);
  for (int step = 0; step < 1000; ++step) Must(self_play.Step());
  EXPECT_EQ(self_play.evaluations(), 7000);
}

TEST(SelfPlay, CheapMovesAndDecidedGamesAreNotTrainedOn) {
  const auto game = Must(MakeGame("go5"));
  SelfPlayOptions options = {.parallel_games = 4,
                             .simulations = 4,
                             .cheap_share = 0.75F,
                             .decided_value = 1,
                             .decided_share = 0,
                             .opening = {.moves = 0}};
  EXPECT_NEAR(TrainedShare(PlayGames(game, options, 50, 1)), 0.25, 0.04);

  options.cheap_share = 0;
  options.decided_value = 0.9F;
  const FakeNetwork white_wins([](const net::Inputs& inputs,
                                  const net::Outputs& outputs) {
    outputs.outcomes[0] = 20 * inputs.globals[3];  // The komi, for the mover.
  });
  EXPECT_LT(TrainedShare(PlayGames(game, options, 50, 1, white_wins)), 0.3);
}

TEST(SelfPlay, DiceFallByTheirChances) {
  double throws = 0;
  double wins = 0;
  for (const PlayedGame& record :
       PlayGames(Gamble(0.8F), {.opening = {.moves = 0}}, 2000, 1)) {
    if (record.moves.size() < 2) continue;
    ++throws;
    wins += record.moves[1].move == 0 ? 1 : 0;
  }
  EXPECT_GT(throws, 1900);
  EXPECT_NEAR(wins / throws, 0.8, 0.03);
}

TEST(SelfPlay, ForcedMovesCostNoEvaluationAndAreNotTrainedOn) {
  const auto corridor = std::make_shared<ToyGame>(
      std::vector<ToyPosition>{{.turn = Turn::kFirst, .next = {1}},
                               {.turn = Turn::kSecond, .next = {2}},
                               {.turn = Turn::kFirst, .next = {3, 4}},
                               {.turn = Turn::kSecond, .next = {4}},
                               {.first_wins = 1}});
  const FakeNetwork network([](const net::Inputs& inputs, const net::Outputs&) {
    EXPECT_EQ(inputs.globals[0], 2);
  });
  for (const PlayedGame& game :
       PlayGames(corridor, {.opening = {.moves = 0}}, 20, 1, network)) {
    for (size_t i = 0; i < game.moves.size(); ++i)
      EXPECT_EQ(game.moves[i].policy.empty(), i != 2);
  }
}

}  // namespace
}  // namespace spar::search
