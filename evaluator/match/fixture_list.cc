#include "evaluator/match/fixture_list.h"

namespace spar {

std::optional<Fixture> FixtureList::Next() {
  const absl::MutexLock lock(mutex_);
  if (second_leg_) return std::exchange(second_leg_, std::nullopt);
  if (exhausted_ || stop_.stop_requested()) return std::nullopt;
  const std::optional<PairId> pair = callbacks_.next_pair();
  exhausted_ = !pair;
  if (!pair) return std::nullopt;
  second_leg_ = Fixture{.pair = *pair, .leg = 1};
  return Fixture{.pair = *pair, .leg = 0};
}

void FixtureList::Finish(const Fixture& fixture, const GameReport& report) {
  const absl::MutexLock lock(mutex_);
  const auto other = unpaired_.find({fixture.pair, 1 - fixture.leg});
  if (other == unpaired_.end()) {
    unpaired_.emplace(std::pair(fixture.pair, fixture.leg), report);
    return;
  }
  PairReport pair = {.number = fixture.pair.number,
                     .games = {},
                     .player = fixture.pair.player,
                     .opponent = fixture.pair.opponent};
  pair.games[fixture.leg] = report;
  pair.games[1 - fixture.leg] = std::move(unpaired_.extract(other).mapped());
  if (!stop_.stop_requested()) callbacks_.on_pair(pair);
}

}  // namespace spar
