#include "search/puct.h"

#include <limits>

#include "games/go/features.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

void Think(PuctSearch& search, LeafBatch& batch, int visits, int leaves = 1) {
  while (!search.Done(visits)) {
    search.QueueLeaves(batch, visits, leaves);
    Must(batch.Evaluate());
    search.BackUp(batch);
  }
}

PuctSearch Searched(const std::shared_ptr<const Game>& game,
                    const net::Network& network, int visits,
                    std::string_view position = "", int leaves = 1) {
  PuctSearch search(game, {}, 1);
  LeafBatch batch(game, network);
  search.Reset(*Must(game->ParsePosition(position)));
  Think(search, batch, visits, leaves);
  return search;
}

// Knows nothing of Go but that more stones are better.
void CountStones(const net::Inputs& inputs, const net::Outputs& outputs) {
  for (const PointBits bits : inputs.points) {
    if ((bits & (1 << go::kOwnStone)) != 0) outputs.outcomes[0] += 0.3F;
    if ((bits & (1 << go::kEnemyStone)) != 0) outputs.outcomes[1] += 0.3F;
  }
}

TEST(Puct, SolvesTakeAwayWithAnIgnorantNetwork) {
  for (const int stones : {5, 6, 7, 9, 10, 11}) {
    for (const int leaves : {1, 8}) {
      const PuctSearch search =
          Searched(TakeAway(stones), FakeNetwork(), 5000, "", leaves);
      EXPECT_EQ(search.BestMove() + 1, stones % 4) << stones;
      EXPECT_TRUE(search.tree().root().proven);
      EXPECT_EQ(search.tree().root().utility, 1);
    }
  }
  EXPECT_EQ(Searched(TakeAway(8), FakeNetwork(), 5000).tree().root().utility,
            -1);
}

TEST(Puct, NeedsNoPolicyHead) {
  EXPECT_EQ(Searched(TakeAway(7, 0), FakeNetwork(), 1000).BestMove(), 2);
}

TEST(Puct, AChanceNodeIsWorthTheWeightedMeanOfItsRolls) {
  const PuctSearch good = Searched(Gamble(0.75F), FakeNetwork(), 100);
  EXPECT_EQ(good.BestMove(), 1);
  EXPECT_FLOAT_EQ(good.tree().root().utility, 0.5F);
  EXPECT_EQ(Searched(Gamble(0.25F), FakeNetwork(), 100).BestMove(), 0);
}

TEST(Puct, OneVisitPlaysThePolicysChoiceUnderEverySymmetry) {
  const FakeNetwork retaker(
      [](const net::Inputs& inputs, const net::Outputs& outputs) {
        for (size_t point = 0; point < inputs.points.size(); ++point) {
          if ((inputs.points[point] & (1 << (go::kLastMove + 1))) != 0)
            outputs.policy[point] = 5;
        }
      });
  const auto game = Must(MakeGame("go9"));
  // White's B1 was taken with its neighbour, and is the move before last.
  const auto state =
      Must(game->ParsePosition("black=A2,B2 white=A1 turn=W B1 C1"));
  LeafBatch batch(game, retaker);
  for (int seed = 0; seed < 40; ++seed) {
    PuctSearch search(game, {}, seed);
    search.Reset(*state);
    Think(search, batch, 1);
    EXPECT_EQ(state->FormatMove(search.BestMove()), "B1");
  }
}

TEST(Puct, CapturesThreeStonesForEitherColour) {
  const auto game = Must(MakeGame("go5"));
  for (const char* position : {"black=A2,B2,C2 white=A1,B1,C1",
                               "white=A2,B2,C2 black=A1,B1,C1 turn=W"}) {
    const PuctSearch search =
        Searched(game, FakeNetwork(CountStones), 600, position);
    EXPECT_EQ(search.state().FormatMove(search.BestMove()), "D1");
  }
}

TEST(Puct, DoesNotPassIntoALostCountHoweverThePolicyUrgesIt) {
  const FakeNetwork passer([](const net::Inputs&, const net::Outputs& outputs) {
    outputs.policy.back() = 4;
  });
  const PuctSearch search =
      Searched(Must(MakeGame("go5")), passer, 50, "C3 B2");
  EXPECT_NE(search.state().FormatMove(search.BestMove()), "pass");
}

TEST(Puct, KeepsTheVisitsBelowThePlayedMove) {
  const auto game = Must(MakeGame("go5"));
  PuctSearch search(game, {}, 1);
  LeafBatch batch(game, FakeNetwork(CountStones));
  Think(search, batch, 500, 4);
  EXPECT_EQ(search.tree().root().visits, 500);

  search.Advance(search.BestMove());
  const Tree& tree = search.tree();
  int below = 0;
  for (const Edge& edge : tree.open_edges(tree.root()))
    below += tree.node(edge.child).visits;
  EXPECT_GE(below, 500 / 26);
  EXPECT_EQ(tree.root().visits, below + 1);
}

// The first player's move 0 leads to a long level game, and move 1 to a long
// lost one, which the network sees.
std::shared_ptr<const Game> LevelOrLost() {
  std::vector<ToyPosition> positions = {{.turn = Turn::kFirst, .next = {1, 2}}};
  for (int at = 1; at <= 400; ++at)
    positions.push_back({.turn = Turn::kFirst, .next = {at + 2, at + 2}});
  positions.push_back({.first_wins = 0.5F});
  positions.push_back({.first_wins = 0});
  return std::make_shared<ToyGame>(positions);
}

TEST(Puct, ExploringABadMoveHardlyLowersItsNode) {
  const auto game = LevelOrLost();
  LeafBatch batch(game, FakeNetwork([](const net::Inputs& inputs,
                                       const net::Outputs& outputs) {
                    const auto at = static_cast<int>(inputs.globals[0]);
                    if (at > 0 && at % 2 == 0) outputs.outcomes[1] = 20;
                  }));
  PuctSearch search(game, {.exploration = 3}, 1);
  Think(search, batch, 100);
  const Node& root = search.tree().root();
  const float plain_mean = game->Utility(root.outcome);
  EXPECT_LT(plain_mean, -0.05);
  EXPECT_NEAR(root.utility, 0, -plain_mean / 4);
  EXPECT_EQ(search.BestMove(), 0);
}

TEST(ValueBias, TendsToTheMeanErrorOfItsKindAndFadesAway) {
  ValueBias bias;
  for (int i = 0; i < 100; ++i) bias.Observe(7, i % 2 == 0 ? 0.1F : 0.3F, 1);
  EXPECT_NEAR(bias.Of(7), 0.2, 0.002);
  EXPECT_EQ(bias.Of(8), 0);
  for (int move = 0; move < 30; ++move) bias.Fade();
  EXPECT_EQ(bias.Of(7), 0);
}

TEST(LeafBatch, ANetworkThatOverflowsIsAnError) {
  const auto game = TakeAway(5);
  LeafBatch batch(
      game, FakeNetwork([](const net::Inputs&, const net::Outputs& outputs) {
        outputs.policy[1] = std::numeric_limits<float>::infinity();
      }));
  batch.Add(*game->Start(), 0);
  EXPECT_THAT(ErrorOf(batch.Evaluate()), testing::HasSubstr("not finite"));
}

TEST(Puct, TriesACaptureThatThePolicyHasRuledOut) {
  const auto game = Must(MakeGame("international"));
  const std::string fen = "W:WK4:B13,20,32,37";
  const auto state = Must(game->ParsePosition(fen));
  for (const char* text : {"4x27x38x15", "4x31x42x15"}) {
    const int shunned = state->PolicyIndex(Must(state->ParseMove(text)));
    const FakeNetwork network(
        [&](const net::Inputs&, const net::Outputs& outputs) {
          outputs.policy[shunned] = -25;
        });
    EXPECT_EQ(Searched(game, network, 30, fen).tree().root().open_count, 2);
  }
}

// The first roll always leads back to the same dice.
TEST(Puct, AWalkThroughRollsThatLeaveNoChoiceEnds) {
  const auto game = std::make_shared<ToyGame>(std::vector<ToyPosition>{
      {.turn = Turn::kChance, .next = {0, 1}, .chances = {0.75F, 0.25F}},
      {.first_wins = 1}});
  PuctSearch search(game, {}, /*seed=*/1);
  LeafBatch batch(game, FakeNetwork());
  search.QueueLeaves(batch, /*visits=*/10, /*max_leaves=*/1);
  EXPECT_FLOAT_EQ(search.tree().root().utility, 1);
  EXPECT_LT(search.tree().bytes(), 100'000);
}

}  // namespace
}  // namespace spar::search
