#include "evaluator/match/match.h"

#include <unistd.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/players/baselines.h"
#include "engine/players/network_player.h"
#include "evaluator/match/standing.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/evaluator/match_fixture.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::evaluator {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
MatchTally TallyOf(const Pairs& pairs) {
  MatchTally tally;
  for (const auto& [number, pair] : pairs) tally.Add(pair);
  return tally;
}

std::vector<std::vector<Move>> MovesOf(const Pairs& pairs) {
  std::vector<std::vector<Move>> moves;
  for (const auto& [number, pair] : pairs) {
    for (const GameReport& game : pair.games) {
      moves.push_back(game.transcript.moves);
    }
  }
  return moves;
}

TEST_F(Match, APairSharesItsOpeningAndSwapsSides) {
  const Pairs pairs = Must(Play(*go_, *Searcher(1), *random_, 10));
  ASSERT_EQ(pairs.size(), 10);
  std::set<std::vector<Move>> openings;
  for (const auto& [number, pair] : pairs) {
    const Transcript& out = pair.games[0].transcript;
    const Transcript& back = pair.games[1].transcript;
    EXPECT_EQ(out.first_player, "searcher");
    EXPECT_EQ(back.second_player, "searcher");
    EXPECT_EQ(out.moves[0], back.moves[0]);
    EXPECT_EQ(out.moves[1], back.moves[1]);
    openings.insert({out.moves[0], out.moves[1]});
  }
  EXPECT_GE(openings.size(), 8);
}

TEST_F(Match, ASeedFixesTheGamesWhateverTheThreads) {
  const auto games = [&](const MatchOptions& options) {
    return MovesOf(Must(Play(*go_, *Searcher(8), *Searcher(3), 8, options)));
  };
  CoreBudget budget(1);
  const auto alone = games({.seed = 1, .parallel_games = 1});
  EXPECT_EQ(games({.seed = 1}), alone);
  EXPECT_EQ(
      games({.seed = 1, .threads = 3, .parallel_games = 2, .budget = &budget}),
      alone);
  EXPECT_NE(games({.seed = 2}), alone);
}

TEST_F(Match, PerfectPlayWinsFromTheWinningSideOnly) {
  const auto game = search::TakeAway(5);
  const auto perfect = engine::NewNetworkPlayer(
      "perfect", game, std::make_shared<search::FakeNetwork>(),
      {.visits = 500});
  for (const auto& [number, pair] : Must(Play(*game, *perfect, *perfect, 3))) {
    EXPECT_EQ(pair.games[0].half_points, 2);
    EXPECT_EQ(pair.games[1].half_points, 0);
  }
}

TEST_F(Match, DiceFollowTheirChancesAndAreTheSameInBothLegs) {
  const search::ToyGame game(
      {{.turn = Turn::kChance, .next = {1, 2}, .chances = {0.8F, 0.2F}},
       {.first_wins = 1},
       {.first_wins = 0.5F}});
  const auto player = engine::NewRandomPlayer(game);
  const MatchTally tally = TallyOf(Must(Play(game, *player, *player, 1000)));
  EXPECT_THAT(tally.pairs, ElementsAre(0, 0, 1000, 0, 0));
  EXPECT_NEAR(static_cast<double>(tally.wins()), 800, 40);
  EXPECT_EQ(tally.draws(), 2 * (1000 - tally.wins()));
}

TEST_F(Match, GamesShareTheirBatches) {
  WatchedNetwork::Watch watch;
  const auto player = engine::NewNetworkPlayer(
      "watched", go_, std::make_shared<WatchedNetwork>(watch), {.visits = 8});
  Must(Play(*go_, *player, *random_, 8, {.parallel_games = 12}));
  EXPECT_EQ(watch.largest_batch, 12);
}

TEST_F(Match, ABackEndsErrorEndsTheMatch) {
  WatchedNetwork::Watch watch = {.result = absl::InternalError("no device")};
  const auto player = engine::NewNetworkPlayer(
      "watched", go_, std::make_shared<WatchedNetwork>(watch), {});
  EXPECT_EQ(ErrorOf(Play(*go_, *player, *random_, 1000, {.threads = 2})),
            "no device");
}

TEST_F(Match, NothingIsReportedAfterAStop) {
  std::stop_source stop;
  int64_t next = 0;
  int reports = 0;
  const MatchCallbacks callbacks = {[&] { return PairId{.number = next++}; },
                                    [&](const PairReport&) {
                                      if (++reports == 5) stop.request_stop();
                                    }};
  const auto searcher = Searcher(2);
  const std::vector<const engine::Player*> players = {searcher.get(),
                                                      random_.get()};
  Must(PlayMatch(*go_, players, {.threads = 2}, callbacks, stop.get_token()));
  EXPECT_EQ(reports, 5);
}

TEST_F(Match, AForfeitIsALossAndIsCountedApart) {
  const auto babbler =
      Gtp(R"(sh -c 'while read -r line; do printf "= Z0\n\n"; done')");
  const Pairs pairs = Must(Play(*go_, *random_, *babbler, 2, {.threads = 2}));
  EXPECT_THAT(TallyOf(pairs).games, ElementsAre(0, 0, 4));
  EXPECT_EQ(TallyOf(pairs).forfeits, 4);
  EXPECT_THAT(pairs.at(0).games[0].forfeit_cause, HasSubstr("Z0"));
}

TEST_F(Match, GamesWithAClockDoNotShareAThread) {
  WatchedNetwork::Watch watch;
  const auto player = engine::NewNetworkPlayer(
      "watched", go_, std::make_shared<WatchedNetwork>(watch), {.visits = 8});
  Must(Play(*go_, *player, *random_, 4,
            {.clock = engine::MatchClock{absl::Hours(1)}}));
  EXPECT_EQ(watch.largest_batch, 1);
}

TEST_F(Match, APlayersBatchesServeAllItsOpponents) {
  WatchedNetwork::Watch watch;
  const auto watched = engine::NewNetworkPlayer(
      "watched", go_, std::make_shared<WatchedNetwork>(watch), {.visits = 8});
  const std::vector<const engine::Player*> players = {
      watched.get(), random_.get(), random_.get(), random_.get()};
  int opponent = 0;
  std::set<uint64_t> games;
  const MatchCallbacks callbacks = {
      [&] {
        return ++opponent < 4 ? std::optional(PairId{0, opponent, 0})
                              : std::nullopt;
      },
      [&](const PairReport& pair) { games.insert(pair.games[0].fingerprint); }};
  Must(PlayMatch(*go_, players, {}, callbacks, {}));
  EXPECT_EQ(watch.largest_batch, 6);
  EXPECT_EQ(games.size(), 3);
}

TEST_F(Match, GnuGoBeatsRandomPlayOverTheBoard) {
  if (access("/usr/games/gnugo", X_OK) != 0) GTEST_SKIP() << "no GNU Go";
  go_ = Must(MakeGame("go7"));
  const auto gnugo =
      Gtp("/usr/games/gnugo --mode gtp --chinese-rules --positional-superko "
          "--capture-all-dead --never-resign --level 1 --seed 1");
  const MatchTally tally =
      TallyOf(Must(Play(*go_, *gnugo, *engine::NewRandomPlayer(*go_), 2)));
  EXPECT_THAT(tally.games, ElementsAre(0, 0, 4));
  EXPECT_EQ(tally.forfeits, 0);
}

}  // namespace
}  // namespace spar::evaluator
