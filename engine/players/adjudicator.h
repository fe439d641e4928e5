#ifndef SPAR_ENGINE_PLAYERS_ADJUDICATOR_H_
#define SPAR_ENGINE_PLAYERS_ADJUDICATOR_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar::engine {

struct Adjudication {
  float lead = 0;               // The first player's.
  std::vector<Move> dead = {};  // The points of the stones lifted, in order.
  std::vector<int8_t> owners = {};  // As in State::Ownership.
};

// Counts a game that has stopped, for players who do not prove the result by
// playing on. Thread-safe.
class Adjudicator {
 public:
  virtual ~Adjudicator() = default;

  virtual absl::StatusOr<Adjudication> Count(const State& state) const = 0;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_ADJUDICATOR_H_
