#include "search/alphazero.h"

#include <algorithm>

#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

AlphaZeroSearch SearchedAsPublished(const std::shared_ptr<const Game>& game,
                                    const AlphaZeroOptions& options,
                                    const MoveBudget& budget, uint64_t seed) {
  const FakeNetwork network;
  AlphaZeroSearch search(game, options, seed);
  LeafBatch batch(game, network);
  search.Begin(budget);
  while (search.QueueLeaf(batch)) {
    Must(batch.Evaluate());
    search.BackUp(batch);
  }
  return search;
}

TEST(AlphaZeroSearch, ItsTargetIsTheShareOfTheVisits) {
  AlphaZeroSearch search =
      SearchedAsPublished(Must(MakeGame("go5")), {}, {.simulations = 200}, 1);
  const Tree& tree = search.tree();
  const std::span<const float> policy = search.ImprovedPolicy();
  EXPECT_EQ(tree.root().visits, 201);
  ASSERT_GT(tree.root().open_count, 1);
  for (int i = 0; i < tree.root().open_count; ++i) {
    EXPECT_FLOAT_EQ(200 * policy[i],
                    tree.node(tree.edges(tree.root())[i].child).visits);
  }
}

TEST(AlphaZeroSearch, NoiseTakesItsShareOfThePriorsInAFullSearchAlone) {
  const auto game = Must(MakeGame("go5"));
  const auto priors = [&game](float noise) {
    const AlphaZeroSearch search =
        SearchedAsPublished(game, {.noise_concentration = 0.01F},
                            {.simulations = 4, .noise = noise}, 1);
    const std::span<const Edge> edges =
        search.tree().edges(search.tree().root());
    const auto [least, most] = std::ranges::minmax(edges, {}, &Edge::prior);
    return std::pair(least.prior, most.prior);
  };
  const auto [even, same] = priors(0);
  EXPECT_FLOAT_EQ(even, same);
  // So little concentration puts nearly all of it on one move.
  const auto [least, most] = priors(1);
  EXPECT_NEAR(least, 0.75 * even, 1e-4);
  EXPECT_NEAR(most, (0.75 * even) + 0.25, 0.05);
}

TEST(AlphaZeroSearch, DrawsItsFirstMovesAndThenPlaysTheMostVisited) {
  const auto game = Must(MakeGame("go5"));
  for (const int sampled_moves : {0, 1}) {
    int others = 0;
    for (int seed = 0; seed < 20; ++seed) {
      AlphaZeroSearch search = SearchedAsPublished(
          game, {.sampled_moves = sampled_moves}, {.simulations = 100}, seed);
      const std::span<const Edge> edges =
          search.tree().edges(search.tree().root());
      const auto chosen =
          std::ranges::find(edges, search.ChosenMove(), &Edge::move) -
          edges.begin();
      const std::span<const float> policy = search.ImprovedPolicy();
      EXPECT_GT(policy[chosen], 0);
      if (policy[chosen] < std::ranges::max(policy)) ++others;
    }
    EXPECT_EQ(others > 0, sampled_moves > 0);
  }
}

TEST(AlphaZeroSearch, AProvenWinIsTheWholeTarget) {
  AlphaZeroSearch search =
      SearchedAsPublished(TakeAway(6), {}, {.simulations = 500}, 1);
  EXPECT_EQ(search.ChosenMove(), 1);
  EXPECT_EQ(std::ranges::max(search.ImprovedPolicy()), 1);
}

}  // namespace
}  // namespace spar::search
