#ifndef SPAR_TESTS_EVALUATOR_MATCH_FIXTURE_H_
#define SPAR_TESTS_EVALUATOR_MATCH_FIXTURE_H_

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>

#include "engine/gtp/player.h"
#include "engine/players/baselines.h"
#include "engine/players/network_player.h"
#include "evaluator/match/match.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::evaluator {

using Pairs = std::map<int64_t, PairReport>;

inline absl::StatusOr<Pairs> Play(const Game& game,
                                  const engine::Player& player,
                                  const engine::Player& opponent, int64_t count,
                                  const MatchOptions& options = {}) {
  Pairs pairs;
  int64_t next = 0;
  const MatchCallbacks callbacks = {
      [&] {
        return next < count ? std::optional(PairId{.number = next++})
                            : std::nullopt;
      },
      [&](const PairReport& pair) { pairs[pair.number] = pair; }};
  absl::Status status =
      PlayMatch(game, std::array{&player, &opponent}, options, callbacks, {});
  if (!status.ok()) return status;
  return pairs;
}

// Notes the size of its largest batch, and fails if it is told to.
class WatchedNetwork : public search::FakeNetwork {
 public:
  struct Watch {
    int largest_batch = 0;
    absl::Status result;
  };

  explicit WatchedNetwork(Watch& watch) : watch_(watch) {}

  std::unique_ptr<net::Backend> NewBackend() const override {
    return std::make_unique<WatchedNetwork>(watch_);
  }
  absl::Status Submit(const net::Inputs& inputs,
                      const net::Outputs& outputs) override {
    if (!watch_.result.ok()) return watch_.result;
    watch_.largest_batch = std::max(watch_.largest_batch, inputs.count);
    return search::FakeNetwork::Submit(inputs, outputs);
  }

 private:
  Watch& watch_;
};

class Match : public testing::Test {
 protected:
  // Its opinions depend on the position, and on the symmetry it is shown in.
  std::unique_ptr<engine::Player> Searcher(int visits) {
    const auto opinion = [](const net::Inputs& inputs,
                            const net::Outputs& outputs) {
      uint64_t hash = 0;
      for (const PointBits bits : inputs.points) hash = Scramble(hash + bits);
      Random random(hash);
      for (float& logit : outputs.policy) logit = random.Normal();
      outputs.outcomes[0] = random.Normal();
    };
    return engine::NewNetworkPlayer(
        "searcher", go_, std::make_shared<search::FakeNetwork>(opinion),
        {.visits = visits});
  }

  std::unique_ptr<engine::Player> Gtp(const std::string& command) {
    return Must(engine::NewGtpPlayer("peer", *go_, command, absl::Minutes(2)));
  }

  std::shared_ptr<const Game> go_ = Must(MakeGame("go5"));
  std::unique_ptr<engine::Player> random_ = engine::NewRandomPlayer(*go_);
};

}  // namespace spar::evaluator

#endif  // SPAR_TESTS_EVALUATOR_MATCH_FIXTURE_H_
