#include "search/gumbel.h"

#include <rapidcheck.h>

#include <array>
#include <cmath>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

GumbelSearch SearchedByGumbel(const std::shared_ptr<const Game>& game,
                              const net::Network& network,
                              const MoveBudget& budget, uint64_t seed) {
  GumbelSearch search(game, 0.1F, seed);
  LeafBatch batch(game, network);
  search.Begin(budget);
  while (search.QueueLeaf(batch)) {
    Must(batch.Evaluate());
    search.BackUp(batch);
  }
  return search;
}

FakeNetwork WithPriors(const std::array<float, 4>& priors) {
  return FakeNetwork([priors](const net::Inputs&, const net::Outputs& outputs) {
    for (size_t i = 0; i < priors.size(); ++i)
      outputs.policy[i] = std::log(priors[i]);
  });
}

// One move, which wins with the given chance.
std::shared_ptr<const Game> Bandit(const std::array<float, 4>& wins) {
  std::vector<ToyPosition> positions = {
      {.turn = Turn::kFirst, .next = {1, 2, 3, 4}}};
  for (const float win : wins) positions.push_back({.first_wins = win});
  return std::make_shared<ToyGame>(positions);
}

TEST(Gumbel, HalvingSharesOutTheSimulationsAsInThePaper) {
  const GumbelSearch search =
      SearchedByGumbel(Must(MakeGame("go9")), FakeNetwork(),
                       {.simulations = 24, .considered_moves = 8}, 1);
  std::vector<int> visits;
  for (const Edge& edge : search.tree().open_edges(search.tree().root()))
    visits.push_back(search.tree().node(edge.child).visits);
  EXPECT_THAT(visits, testing::UnorderedElementsAre(1, 1, 1, 1, 3, 3, 7, 7));
}

TEST(Gumbel, WithoutSimulationsMovesAreDrawnFromThePolicy) {
  const std::array<float, 4> priors = {0.1F, 0.2F, 0.3F, 0.4F};
  std::array<float, 4> shares = {};
  for (int seed = 0; seed < 4000; ++seed)
    shares[SearchedByGumbel(Bandit({}), WithPriors(priors), {}, seed)
               .ChosenMove()] += 1.0F / 4000;
  EXPECT_THAT(shares, testing::Pointwise(testing::FloatNear(0.025F), priors));
}

TEST(Gumbel, TheImprovedPolicyIsNoWorseThanThePrior) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    std::array<float, 4> wins = {};
    std::array<float, 4> priors = {};
    for (float& win : wins) win = random.Uniform();
    for (float& prior : priors) prior = random.Uniform();
    GumbelSearch search =
        SearchedByGumbel(Bandit(wins), WithPriors(priors),
                         {.simulations = 4, .considered_moves = 4}, seed);

    const std::span<const Edge> edges =
        search.tree().edges(search.tree().root());
    float before = 0;
    float after = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
      before += edges[i].prior * wins[edges[i].move];
      after += search.ImprovedPolicy()[i] * wins[edges[i].move];
    }
    RC_ASSERT(after > before);
    RC_ASSERT(std::abs(search.Expected().chances[0] - after) < 1e-5F);
  }));
}

TEST(Gumbel, SolvesTakeAwayForEitherSide) {
  for (const int stones : {5, 6, 7}) {
    GumbelSearch search = SearchedByGumbel(
        TakeAway(stones), FakeNetwork(),
        {.simulations = 100, .considered_moves = 3, .noise = 0}, 1);
    EXPECT_EQ(search.ChosenMove() + 1, stones % 4);
    EXPECT_GT(search.Expected().chances[0], 0.95);
  }

  const auto game = TakeAway(8);
  GumbelSearch search(game, 0.1F, 1);
  LeafBatch batch(game, FakeNetwork());
  search.Advance(1);  // Leaves six for the second player.
  search.Begin({.simulations = 100, .considered_moves = 3, .noise = 0});
  while (search.QueueLeaf(batch)) {
    Must(batch.Evaluate());
    search.BackUp(batch);
  }
  EXPECT_EQ(search.ChosenMove() + 1, 2);
  EXPECT_LT(search.Expected().chances[0], 0.05);
}

TEST(Gumbel, AForcedMoveCostsNoSearch) {
  const GumbelSearch search =
      SearchedByGumbel(TakeAway(1), FakeNetwork(),
                       {.simulations = 100, .considered_moves = 3}, 1);
  EXPECT_EQ(search.tree().root().visits, 1);
}

}  // namespace
}  // namespace spar::search
