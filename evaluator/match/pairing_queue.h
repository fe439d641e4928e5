#ifndef SPAR_EVALUATOR_MATCH_PAIRING_QUEUE_H_
#define SPAR_EVALUATOR_MATCH_PAIRING_QUEUE_H_

#include <map>
#include <optional>
#include <stop_token>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "evaluator/match/match.h"

namespace spar::evaluator {

// One game of a match.
struct Pairing {
  PairId pair;
  int leg = 0;  // The player's side: 0 for the first, 1 for the second.
};

// Hands out a match's games one by one, and joins their reports into pairs.
// Thread-safe.
class PairingQueue {
 public:
  PairingQueue(const TournamentCallbacks& callbacks, std::stop_token stop)
      : callbacks_(callbacks), stop_(std::move(stop)) {}

  std::optional<Pairing> Next();
  void Finish(const Pairing& pairing, const GameReport& report);

 private:
  const TournamentCallbacks& callbacks_;
  const std::stop_token stop_;
  absl::Mutex mutex_;
  bool exhausted_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Pairing> second_leg_ ABSL_GUARDED_BY(mutex_);
  // By pair and leg. A caller may give out the same pair again.
  std::multimap<std::pair<PairId, int>, GameReport> unpaired_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_PAIRING_QUEUE_H_
