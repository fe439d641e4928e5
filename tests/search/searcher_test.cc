#include "search/searcher.h"

#include <atomic>
#include <limits>
#include <memory>
#include <new>
#include <stop_token>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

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

const SearchLimits kEndless = {.visits = SearchLimits::kEndless};

Searcher SearcherOf(std::string_view game, const net::Network& network,
                    int threads = 1) {
  return {Must(MakeGame(game)), network, {.threads = threads, .seed = 1}};
}

absl::Status RunWithin(Searcher& searcher, const SearchLimits& limits) {
  searcher.Start(limits);
  return searcher.Run();
}

std::vector<std::pair<Move, int>> VisitsOf(const Searcher& searcher) {
  std::vector<std::pair<Move, int>> visits;
  for (const RootMove& move : searcher.Moves())
    visits.emplace_back(move.move, move.visits);
  return visits;
}

// Likes the first point, wherever the symmetry puts that.
void LikesACorner(const net::Inputs& /*inputs*/, const net::Outputs& outputs) {
  outputs.policy[0] = 5;
}

TEST(Searcher, SiblingsThatShareABatchSearchAsTheyWouldAlone) {
  const FakeNetwork network(LikesACorner);
  Searcher alone = SearcherOf("go7", network);
  Must(RunWithin(alone, {.visits = 300}));

  Searcher other = SearcherOf("go7", network).Sibling(2);
  Searcher sibling = other.Sibling(1);
  other.Start(kEndless);
  sibling.Start({.visits = 300});
  while (Must(sibling.Step())) {
    ASSERT_TRUE(Must(other.Step()));
    Must(other.Submit());
    Must(other.Collect());
  }
  EXPECT_EQ(VisitsOf(sibling), VisitsOf(alone));
  EXPECT_NE(VisitsOf(other), VisitsOf(alone));
}

TEST(Searcher, SearchesAForcedMoveOnlyForItsValue) {
  const auto state = Must(MakeGame("english"))->Start();
  for (const char* move : {"11-15", "22-18"})
    state->Play(Must(state->ParseMove(move)));
  Searcher searcher = SearcherOf("english", FakeNetwork());
  const auto visits = [&](bool value_matters) {
    return Must(searcher.Search(*state,
                                {.visits = 20, .value_matters = value_matters}))
        .front()
        .visits;
  };
  EXPECT_EQ(visits(false), 1);
  EXPECT_EQ(visits(true), 20);
}

TEST(Searcher, HasAMoveThoughTimeOrAStopEndsItAtOnce) {
  std::stop_source stop;
  stop.request_stop();
  const auto game = Must(MakeGame("backgammon"));
  const auto opening = Must(game->ParsePosition("4HPwATDgc/ABMA:31"));
  for (const SearchLimits& limits :
       {SearchLimits{.stop = stop.get_token()},
        SearchLimits{.time = absl::ZeroDuration()},
        SearchLimits{.clock = {absl::ZeroDuration(), absl::ZeroDuration()}}}) {
    Searcher dice(game, FakeNetwork());
    EXPECT_EQ(Must(dice.Search(*opening, limits)).front().ply, 0);
    Searcher tree = SearcherOf("go7", FakeNetwork());
    Must(RunWithin(tree, limits));
    EXPECT_EQ(tree.tree().root().visits, 1);
    EXPECT_TRUE(tree.Done());
  }
}

TEST(Searcher, SeveralRunsShareTheTimeOfOneStart) {
  int evaluations = 0;
  Searcher searcher(Must(MakeGame("go9")),
                    FakeNetwork([&](const net::Inputs&, const net::Outputs&) {
                      ++evaluations;
                    }),
                    {.now = [&] { return absl::FromUnixMillis(evaluations); }});
  searcher.Start({.time = absl::Milliseconds(50)});
  Must(searcher.Run({.go_on = [&] { return evaluations < 20; }}));
  EXPECT_FALSE(searcher.Done());
  int reports = 0;
  const auto report = [&] {
    ++reports;
    return absl::OkStatus();
  };
  Must(searcher.Run({.report = report, .interval = absl::Milliseconds(12)}));
  EXPECT_EQ(evaluations, 50);
  EXPECT_EQ(reports, 3);
  EXPECT_FALSE(searcher.HasTime());
}

RC_GTEST_PROP(SearchThreads, MakeExactlyTheVisitsAskedFor, ()) {
  const int visits = *rc::gen::inRange(1, 400);
  Searcher search = SearcherOf("go7", FakeNetwork(), *rc::gen::inRange(1, 8));
  Must(RunWithin(search, {.visits = visits}));
  const Tree& tree = search.tree();
  int below = 0;
  for (const Edge& edge : tree.open_edges(tree.root()))
    below += tree.node(edge.child).visits;
  RC_ASSERT(tree.root().visits == visits);
  RC_ASSERT(below == visits - 1);
  RC_ASSERT(tree.root().in_flight == 0);
}

TEST(SearchThreads, SolveTakeAway) {
  Searcher search(TakeAway(14), FakeNetwork(), {.threads = 4, .seed = 1});
  Must(RunWithin(search, {.visits = 100'000}));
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
  Searcher search = SearcherOf("go19", network, 2);
  Must(RunWithin(search, {.visits = 200}));
}

TEST(SearchThreads, AWantOfMemoryInAHelperIsThrownToTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  const FakeNetwork network([&](const net::Inputs&, const net::Outputs&) {
    if (std::this_thread::get_id() != caller) throw std::bad_alloc();
  });
  Searcher search = SearcherOf("go9", network, 4);
  EXPECT_THROW(RunWithin(search, kEndless).IgnoreError(), std::bad_alloc);
}

TEST(SearchThreads, AScoreThatWouldOverflowIsAFailure) {
  const FakeNetwork network(
      [](const net::Inputs&, const net::Outputs& outputs) {
        outputs.score[0] = 1e38F;
      });
  Searcher search = SearcherOf("go9", network);
  EXPECT_THAT(ErrorOf(RunWithin(search, {.visits = 9})),
              testing::HasSubstr("not finite"));
}

TEST(SearchThreads, AFailureInOneStopsThemAll) {
  std::atomic<int> evaluations = 0;
  const FakeNetwork network(
      [&](const net::Inputs&, const net::Outputs& outputs) {
        if (++evaluations == 200)
          outputs.outcomes[0] = std::numeric_limits<float>::quiet_NaN();
      });
  Searcher search = SearcherOf("go9", network, 4);
  EXPECT_THAT(ErrorOf(RunWithin(search, kEndless)),
              testing::HasSubstr("not finite"));
}

}  // namespace
}  // namespace spar::search
