#ifndef SPAR_ENGINE_ADJUDICATOR_H_
#define SPAR_ENGINE_ADJUDICATOR_H_

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar {

// Counts a game that has stopped, for players who do not prove the result by
// playing on. Thread-safe.
class Adjudicator {
 public:
  virtual ~Adjudicator() = default;

  // The first player's lead.
  virtual absl::StatusOr<float> Count(const State& state) const = 0;
};

}  // namespace spar

#endif  // SPAR_ENGINE_ADJUDICATOR_H_
