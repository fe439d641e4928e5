#ifndef SPAR_ENGINE_ANALYSIS_OWNERSHIP_H_
#define SPAR_ENGINE_ANALYSIS_OWNERSHIP_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar {

// Whom the network expects to own each point, from 1 for the first player to -1
// for the second, as the mean over the board's symmetries. The game's encoding
// must have ownership.
absl::StatusOr<std::vector<float>> OwnershipOf(
    const std::shared_ptr<const Game>& game, const State& state,
    const Network& network);

}  // namespace spar

#endif  // SPAR_ENGINE_ANALYSIS_OWNERSHIP_H_
