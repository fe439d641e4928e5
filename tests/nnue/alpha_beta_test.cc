#include "search/alpha_beta/alpha_beta.h"

#include <algorithm>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "games/draughts/draughts.h"
#include "games/draughts/endgames/endgames.h"
#include "games/draughts/position.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/backends/cpu/nnue.h"
#include "net/model/model_file.h"
#include "search/searcher.h"
#include "search/self_play.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

using ::testing::Each;
using ::testing::Field;
using ::testing::Gt;

std::shared_ptr<const net::Network> Untrained(const Game& game) {
  Random random(1);
  return net::cpu::MakeNnue(net::NewModel(game.name(), game.encoding(),
                                          {.blocks = 2, .nnue = true}, random));
}

class ShippedNnue : public testing::Test {
 protected:
  std::unique_ptr<State> After(std::string_view moves) const {
    std::unique_ptr<State> state = game->Start();
    for (const std::string_view move : absl::StrSplit(moves, ' '))
      state->Play(Must(state->ParseMove(move)));
    return state;
  }

  std::shared_ptr<const Game> game = Must(MakeGame("international"));
  std::shared_ptr<const net::Network> network = net::cpu::MakeNnue(
      Must(net::LoadModel("models/international.safetensors")));
  Searcher searcher{game, *network};
};

TEST_F(ShippedNnue, SpringsTheBeginnersTrapAndDoesNotFallIntoIt) {
  const auto trap = After("32-28 18-23 37-32");
  const RootMove shot = Must(searcher.Search(*trap, {.visits = 50})).front();
  EXPECT_EQ(trap->FormatMove(shot.move), "23-29");
  EXPECT_GT(shot.utility, 0.6);

  const auto before = After("32-28 18-23");
  const auto moves = Must(searcher.Search(*before, {.visits = 1000}));
  EXPECT_LT(std::ranges::find(moves, Must(before->ParseMove("37-32")),
                              &RootMove::move)
                ->utility,
            -0.6);
}

TEST_F(ShippedNnue, MakesTheVisitsAskedForAndRanksEveryMoveWithALegalLine) {
  const auto state = After("32-28 19-23 28x19 14x23");
  for (const int visits : {2, 17, 1000}) {
    const auto moves = Must(searcher.Search(*state, {.visits = visits}));
    EXPECT_EQ(searcher.visits(), visits);
    EXPECT_THAT(moves, Each(Field(&RootMove::visits, Gt(0))));
    for (size_t i = 0; i < moves.size(); ++i) {
      if (i > 1) {
        EXPECT_LE(moves[i].utility, moves[i - 1].utility + 0.002);
      }
      const auto walker = state->Clone();
      for (const RootMove::Step& step : moves[i].line) {
        ASSERT_TRUE(walker->IsLegal(step.move));
        walker->Play(step.move);
      }
    }
  }
}

TEST_F(ShippedNnue, AProvenWinEndsTheSearchOnlyIfTheOtherMovesDoNotMatter) {
  const auto state = Must(game->ParsePosition("W:W26,28,K31,39:BK50"));
  const auto moves = Must(searcher.Search(*state, {.visits = 2000}));
  EXPECT_TRUE(searcher.proven());
  EXPECT_EQ(moves.front().utility, 1);
  EXPECT_THAT(moves, Each(Field(&RootMove::visits, Gt(0))));
  EXPECT_EQ(searcher.visits(), 2000);

  Must(searcher.Search(*state, {.visits = 2000, .value_matters = false}));
  EXPECT_EQ(searcher.BestMove(), moves.front().move);
  EXPECT_LT(searcher.visits(), 100);
}

TEST_F(ShippedNnue, OneVisitIsTheBarePolicyAndPuctCanBeAskedFor) {
  const auto bare = Must(searcher.Search(*game->Start(), {.visits = 1}));
  EXPECT_EQ(bare.front().prior,
            std::ranges::max(bare, {}, &RootMove::prior).prior);
  EXPECT_THAT(bare, Each(Field(&RootMove::visits, 0)));

  Searcher puct(game, *network, {.puct = {.even_for_nnue = true}});
  Must(puct.Search(*game->Start(), {.visits = 50}));
  EXPECT_EQ(puct.tree().root().visits, 50);
}

TEST_F(ShippedNnue, AResultDependsOnNothingBeforeTheReset) {
  const RootMove first =
      Must(searcher.Search(*game->Start(), {.visits = 500})).front();
  Searcher sibling = searcher.Sibling(7);
  Must(sibling.Search(*After("34-30"), {.visits = 3000}));
  const RootMove again =
      Must(sibling.Search(*game->Start(), {.visits = 500})).front();
  EXPECT_EQ(again.move, first.move);
  EXPECT_EQ(again.utility, first.utility);
  EXPECT_EQ(again.visits, first.visits);
}

TEST_F(ShippedNnue, HasAMoveWhenStoppedAtOnceAndTakesUpAgainOnSeveralThreads) {
  Searcher threaded(game, *network, {.threads = 3});
  const auto trap = After("32-28 18-23 37-32");
  std::stop_source stop;
  stop.request_stop();
  Must(threaded.Search(
      *trap, {.visits = SearchLimits::kEndless, .stop = stop.get_token()}));
  EXPECT_TRUE(trap->IsLegal(threaded.BestMove()));
  EXPECT_EQ(threaded.visits(), 1);

  threaded.Start({.visits = 5000});
  for (int polls = 0; !threaded.Done();)
    Must(threaded.Run({.go_on = [&] { return ++polls % 20 != 0; }}));
  EXPECT_EQ(threaded.visits(), 5000);
  EXPECT_EQ(trap->FormatMove(threaded.BestMove()), "23-29");
}

// The table is kept from move to move, while the counts and repetitions grow.
// The judge's tables are its own, so the search cannot look the answer up.
TEST(AlphaBeta, WhatItProvesIsTrueAndItWinsWhatItHasProven) {
  using draughts::Position;
  Random random(1);
  for (const draughts::Rules* rules : draughts::kAllRules) {
    const auto game = Must(MakeGame(rules->name));
    draughts::Endgames judge(*rules);
    Must(judge.Open({.folder = {}, .pieces = 3}));
    Searcher searcher(game, *Untrained(*game));
    int proofs = 0;
    for (int round = 0; round < 25; ++round) {
      draughts::Board board = {.to_move = rules->first};
      for (int piece = 0; draughts::Count(board.occupied()) < 3;) {
        const draughts::Squares square = draughts::Only(
            rules->Numbered(1 + random.Below(rules->square_count())));
        if ((board.occupied() & square) != 0) continue;
        const int colour = piece++ % 2;
        board.pieces[colour] |= square;
        if (random.Below(2) == 0 || (rules->crowning_row[colour] & square) != 0)
          board.kings |= square;
      }
      Position position(*rules, board);
      searcher.Reset(position);
      std::optional<float> promised;
      while (position.turn() != Turn::kOver) {
        searcher.Start({.visits = 200});
        Must(searcher.Run());
        const RootMove best = searcher.Moves().front();
        if (searcher.proven() && best.utility != 0) {
          ++proofs;
          const draughts::Entry entry =
              judge.Probe(position.board()).value_or(draughts::Entry());
          ASSERT_TRUE(best.utility > 0 ? entry.won() : entry.lost())
              << rules->name << " " << *position.FormatPosition();
          promised = SignOf(position.turn()) * best.utility;
        }
        position.Play(best.move);
        searcher.Advance(best.move);
      }
      if (promised) {
        EXPECT_EQ(game->Value(position.Result()), *promised)
            << rules->name << " " << round;
      }
    }
    EXPECT_GT(proofs, 5) << rules->name;
  }
}

TEST(AlphaBeta, NeverPrefersAMoveThatItKnowsToLoseHoweverSoonItStops) {
  const auto game = Must(MakeGame("polish"));
  Searcher searcher(game, *Untrained(*game));
  Random random(2);
  int lost = 0;
  for (int round = 0; round < 60; ++round) {
    const auto state = Must(game->ParsePosition("W:W22,23,27:B6,10,11"));
    while (state->turn() != Turn::kOver) {
      const auto moves =
          Must(searcher.Search(*state, {.visits = 2 + random.Below(12)}));
      lost += moves.back().proven_loss ? 1 : 0;
      if (moves.front().proven_loss) {
        ASSERT_THAT(moves, Each(Field(&RootMove::proven_loss, true)))
            << *state->FormatPosition();
      }
      state->Play(moves[random.Below(moves.size())].move);
    }
  }
  EXPECT_GT(lost, 50);
}

TEST(AlphaBeta, FortyKingsDoNotLeadItIntoEndlessCaptures) {
  const auto game = Must(MakeGame("international"));
  const auto backend = Untrained(*game)->NewBackend();
  AlphaBeta::Worker worker = {Negamax(game), backend->evaluator()};
  AlphaBeta search(game);
  search.Reset(*Must(game->ParsePosition("W:WK31-50:BK1-20")));
  search.Run({&worker, 1}, {.visits = 1}, [] { return true; });
  EXPECT_LT(worker.negamax.evaluations(), 200 * search.move_count());
}

TEST(AlphaBetaSelfPlay, ATargetListsEveryLegalMoveAndFavoursTheOnePlayed) {
  const auto game = Must(MakeGame("polish"));
  SelfPlay self_play(game, {.parallel_games = 2}, *Untrained(*game),
                     /*seed=*/1);
  std::vector<Move> room(game->max_legal_moves());
  int targets = 0;
  while (targets < 300) {
    for (const PlayedGame& played : Must(self_play.Step())) {
      const auto state = game->Start();
      for (const PlayedMove& move : played.moves) {
        ASSERT_TRUE(state->IsLegal(move.move));
        if (!move.policy.empty()) {
          ++targets;
          EXPECT_EQ(move.policy.size(), state->LegalMoves(room).size());
          EXPECT_EQ(
              std::ranges::max(move.policy, {}, &PolicyShare::share).index,
              state->PolicyIndex(move.move));
          const auto& chances = move.expected.chances;
          EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-5);
        }
        state->Play(move.move);
      }
      EXPECT_EQ(state->turn(), Turn::kOver);
    }
  }
  EXPECT_GT(self_play.evaluations(), targets);
}

}  // namespace
}  // namespace spar::search
