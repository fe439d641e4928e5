#include "search/expectimax.h"

#include <cmath>
#include <vector>

#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/position.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "search/self_play.h"
#include "search/tree.h"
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

  float MeanOverRolls(const State& state) {
    std::vector<Move> room(game_->max_legal_moves());
    float mean = 0;
    for (const Move roll : state.LegalMoves(room)) {
      const std::unique_ptr<State> rolled = state.Clone();
      rolled->Play(roll);
      mean += state.Chance(roll) * SignOf(rolled->turn()) *
              Rank(*rolled, 0).front().utility;
    }
    return mean;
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
  EXPECT_EQ(Must(search_.Judge(*opening_, plays[0].move, 1)).utility,
            plays[0].utility);
}

TEST_F(ExpectimaxTest, AHistoryDropsOnlyQuietPlaysThatWereFarBehind) {
  const auto play = [&](const char* text) {
    return Must(opening_->ParseMove(text));
  };
  std::vector plays = {play("8/5 6/5"), play("24/20"), play("13/9"),
                       play("6/2")};
  PlayHistory history;
  history.Record(*opening_, {{{plays[0], 0.2F},
                              {plays[1], 0.19F},
                              {plays[2], -0.3F},
                              {plays[3], -0.31F}}});
  // With a blot on the 9-point.
  const auto later = Must(game_->ParsePosition("4HPwCCLgc/ARIA:31"));
  EXPECT_EQ(history.Promising(*opening_, std::span(plays).last(2)).size(), 2);
  EXPECT_EQ(history.Promising(*later, plays).size(), 3);
  EXPECT_EQ(history.Promising(*opening_, plays).size(), 2);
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
    mean += state->Chance(thrown) *
            Must(search_.Luck(*state, *state, thrown)).utility;
  EXPECT_NEAR(mean, 0, 1e-6);
  EXPECT_GT(
      Must(search_.Luck(*state, *state, Must(state->ParseMove("44")))).utility,
      0);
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
  double less_luck = 0;
  double with_luck = 0;
  for (const PlayedMove& played : games.front().moves) {
    const bool is_throw = state->turn() == Turn::kChance;
    EXPECT_EQ(played.policy.size(),
              is_throw && &played != games.front().moves.data());
    const Outcome best =
        is_throw ? Outcome()
                 : OutcomeFor(state->turn(), Rank(*state, 0).front().outcome,
                              *game_);
    if (is_throw && state->racing()) {
      // Its estimate is nearer the mean of all rolls than one roll's would be.
      const float mean = MeanOverRolls(*state);
      less_luck += std::abs(game_->Value(played.expected) - mean);
      with_luck += std::abs(game_->Value((&played + 1)->expected) - mean);
    } else if (!state->racing()) {
      EXPECT_NEAR(game_->Value(played.expected), game_->Value(best), 1e-6);
    }
    state->Play(played.move);
  }
  EXPECT_EQ(state->turn(), Turn::kOver);
  EXPECT_LT(less_luck, with_luck / 2);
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
