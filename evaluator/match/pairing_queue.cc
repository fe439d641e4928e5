#include "evaluator/match/pairing_queue.h"

namespace spar::evaluator {

std::optional<Pairing> PairingQueue::Next() {
  const absl::MutexLock lock(mutex_);
  if (second_leg_) return std::exchange(second_leg_, std::nullopt);
  if (exhausted_ || stop_.stop_requested()) return std::nullopt;
  const std::optional<PairId> pair = callbacks_.next_pair();
  exhausted_ = !pair;
  if (!pair) return std::nullopt;
  second_leg_ = Pairing{.pair = *pair, .leg = 1};
  return Pairing{.pair = *pair, .leg = 0};
}

void PairingQueue::Finish(const Pairing& pairing, const GameReport& report) {
  const absl::MutexLock lock(mutex_);
  const auto other = unpaired_.find({pairing.pair, 1 - pairing.leg});
  if (other == unpaired_.end()) {
    unpaired_.emplace(std::pair(pairing.pair, pairing.leg), report);
    return;
  }
  PairReport pair = {.number = pairing.pair.number,
                     .games = {},
                     .player = pairing.pair.player,
                     .opponent = pairing.pair.opponent};
  pair.games[pairing.leg] = report;
  pair.games[1 - pairing.leg] = std::move(unpaired_.extract(other).mapped());
  if (!stop_.stop_requested()) callbacks_.on_pair(pair);
}

}  // namespace spar::evaluator
