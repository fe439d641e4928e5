#include "search/searcher.h"

#include <atomic>
#include <limits>
#include <memory>
#include <new>
#include <thread>

#include "absl/synchronization/notification.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::search {
namespace {

bool Always() { return true; }

RC_GTEST_PROP(SearchThreads, MakeExactlyTheVisitsAskedFor, ()) {
  const int visits = *rc::gen::inRange(1, 400);
  const std::shared_ptr<const Game> game = Must(MakeGame("go7"));
  PuctSearch search(game, {}, 1);
  Must(SearchThreads(game, FakeNetwork(), *rc::gen::inRange(1, 8))
           .Run(search, visits, Always));
  const Tree& tree = search.tree();
  int below = 0;
  for (const Edge& edge : tree.open_edges(tree.root()))
    below += tree.node(edge.child).visits;
  RC_ASSERT(tree.root().visits == visits);
  RC_ASSERT(below == visits - 1);
  RC_ASSERT(tree.root().in_flight == 0);
}

TEST(SearchThreads, SolveTakeAway) {
  const std::shared_ptr<const Game> game = TakeAway(14);
  PuctSearch search(game, {}, 1);
  Must(SearchThreads(game, FakeNetwork(), 4).Run(search, 100'000, Always));
  EXPECT_TRUE(search.tree().root().proven);
  EXPECT_EQ(search.BestMove() + 1, 14 % 4);
}

TEST(SearchThreads, OneSearchesOnWhileAnotherEvaluates) {
  std::atomic<int> evaluations = 0;
  absl::Notification overtaken;
  const FakeNetwork network([&](const net::Inputs&, const net::Outputs&) {
    const int number = ++evaluations;
    if (number == 150) overtaken.Notify();
    if (number == 50) {
      EXPECT_TRUE(overtaken.WaitForNotificationWithTimeout(absl::Minutes(1)));
    }
  });
  const std::shared_ptr<const Game> game = Must(MakeGame("go19"));
  PuctSearch search(game, {}, 1);
  Must(SearchThreads(game, network, 2).Run(search, 200, Always));
}

TEST(SearchThreads, AWantOfMemoryInAHelperIsThrownToTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  const FakeNetwork network([&](const net::Inputs&, const net::Outputs&) {
    if (std::this_thread::get_id() != caller) throw std::bad_alloc();
  });
  const std::shared_ptr<const Game> game = Must(MakeGame("go9"));
  PuctSearch search(game, {}, 1);
  EXPECT_THROW(SearchThreads(game, network, 4)
                   .Run(search, 1 << 30, Always)
                   .IgnoreError(),
               std::bad_alloc);
}

TEST(SearchThreads, AScoreThatWouldOverflowIsAFailure) {
  const FakeNetwork network(
      [](const net::Inputs&, const net::Outputs& outputs) {
        outputs.score[0] = 1e38F;
      });
  const std::shared_ptr<const Game> game = Must(MakeGame("go9"));
  PuctSearch search(game, {}, 1);
  EXPECT_THAT(ErrorOf(SearchThreads(game, network, 1).Run(search, 9, Always)),
              testing::HasSubstr("not finite"));
}

TEST(SearchThreads, AFailureInOneStopsThemAll) {
  std::atomic<int> evaluations = 0;
  const FakeNetwork network(
      [&](const net::Inputs&, const net::Outputs& outputs) {
        if (++evaluations == 200)
          outputs.outcomes[0] = std::numeric_limits<float>::quiet_NaN();
      });
  const std::shared_ptr<const Game> game = Must(MakeGame("go9"));
  PuctSearch search(game, {}, 1);
  EXPECT_THAT(
      ErrorOf(SearchThreads(game, network, 4).Run(search, 1 << 30, Always)),
      testing::HasSubstr("not finite"));
}

}  // namespace
}  // namespace spar::search
