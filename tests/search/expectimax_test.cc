#include "search/expectimax.h"

#include <vector>

#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/position.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "search/self_play.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

// Knows nothing but that it is good to lead the race.
void CountPips(const net::Inputs& inputs, const net::Outputs& outputs) {
  outputs.outcomes[2] = 4 * inputs.globals[backgammon::kRaceLead];
}

class ExpectimaxTest : public testing::Test {
 protected:
  std::vector<RootMove> Rank(const State& state, int ply,
                             int visits = SearchLimits::kEndless) {
    return Must(search_.Rank(state, {.visits = visits, .ply = ply}));
  }

  std::shared_ptr<const Game> game_ = Must(MakeGame("backgammon"));
  std::unique_ptr<State> opening_ =
      Must(game_->ParsePosition("4HPwATDgc/ABMA:31"));
  Expectimax search_{game_, FakeNetwork(CountPips)};
};

TEST_F(ExpectimaxTest, FindsTheExactOddsOfTheLastRolls) {
  backgammon::Board board = {.own = {}, .enemy = {}};
  board.own[1] = 3;
  board.enemy[6] = 1;
  backgammon::Position position({}, Must(backgammon::Completed(board)));
  position.Play(Must(position.ParseMove("65")));
  // One man is left, and the opponent bears off with 27 throws of the 36.
  const RootMove play = Rank(position, 2).front();
  EXPECT_EQ(play.ply, 2);
  EXPECT_NEAR(play.utility, (9.0 - 27) / 36, 1e-6);
}

TEST_F(ExpectimaxTest, TheBareNetworkHitsToGainPips) {
  const auto state = Must(game_->ParsePosition("4HPwCCLgc/ARIA:31"));
  const std::vector<RootMove> plays = Rank(*state, 0);
  EXPECT_NE(state->FormatMove(plays.front().move).find('*'), std::string::npos);
  EXPECT_GT(plays.front().prior, plays.back().prior);
}

TEST_F(ExpectimaxTest, OnlyTheBestFewPlaysGoDeeper) {
  const std::vector<RootMove> plays = Rank(*opening_, 1);
  ASSERT_EQ(plays.size(), 16);
  EXPECT_EQ(plays[7].ply, 1);
  EXPECT_EQ(plays[8].ply, 0);
  EXPECT_EQ(game_->Value(Must(search_.Judge(*opening_, plays[0].move, 1))),
            plays[0].utility);
}

TEST_F(ExpectimaxTest, VisitsLimitTheDepth) {
  EXPECT_EQ(Rank(*opening_, 4, /*visits=*/1).front().ply, 0);
  EXPECT_EQ(Rank(*opening_, 4, /*visits=*/800).front().ply, 1);
}

TEST_F(ExpectimaxTest, LuckAveragesToNothingOverTheRolls) {
  const auto state = Must(game_->ParsePosition("4HPwCCLgc/ARIA"));
  std::vector<Move> room(game_->max_legal_moves());
  double mean = 0;
  for (const Move thrown : state->LegalMoves(room))
    mean += state->Chance(thrown) * Must(search_.Luck(*state, thrown));
  EXPECT_NEAR(mean, 0, 1e-6);
  EXPECT_GT(Must(search_.Luck(*state, Must(state->ParseMove("44")))), 0);
}

TEST_F(ExpectimaxTest,
       SelfPlayExpectsTheBestPlayAndTrainsOnThePositionsBetween) {
  SelfPlay self_play(game_,
                     {.parallel_games = 1,
                      .simulations = 0,
                      .decided_value = 10,
                      .opening = {.moves = 0}},
                     FakeNetwork(CountPips), 1);
  std::vector<PlayedGame> games;
  while (games.empty()) games = Must(self_play.Step());
  const auto state = game_->Start();
  for (const PlayedMove& played : games.front().moves) {
    const bool is_throw = state->turn() == Turn::kChance;
    EXPECT_EQ(played.policy.size(),
              is_throw && &played != games.front().moves.data());
    const Outcome best =
        is_throw ? Outcome()
                 : OutcomeFor(state->turn(), Rank(*state, 0).front().outcome,
                              *game_);
    EXPECT_NEAR(game_->Value(played.expected), game_->Value(best), 1e-6);
    state->Play(played.move);
  }
  EXPECT_EQ(state->turn(), Turn::kOver);
}

// The network gives every outcome a chance, and each side has a man off.
TEST_F(ExpectimaxTest, CountsNoGammonThatHasBeenSaved) {
  const auto state = Must(game_->ParsePosition("ufUAECIUAAAAAA:21"));
  for (const int ply : {0, 1, 2}) {
    for (const RootMove& play : Rank(*state, ply)) {
      const auto& chances = play.outcome.chances;
      EXPECT_EQ(chances[0] + chances[1] + chances[4] + chances[5], 0);
      EXPECT_NEAR(chances[2] + chances[3], 1, 1e-6);
    }
  }
}

TEST_F(ExpectimaxTest, ARaceThatCannotBeLostIsWorthExactlyOne) {
  backgammon::Board board = {.own = {}, .enemy = {}};
  board.own[1] = 6;
  board.enemy[6] = 14;
  backgammon::Position position({}, Must(backgammon::Completed(board)));
  position.Play(Must(position.ParseMove("21")));
  for (const int ply : {0, 1, 2})
    EXPECT_EQ(Rank(position, ply).front().utility, 1);
}

}  // namespace
}  // namespace spar::search
