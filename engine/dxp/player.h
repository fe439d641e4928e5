#ifndef SPAR_ENGINE_DXP_PLAYER_H_
#define SPAR_ENGINE_DXP_PLAYER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "engine/players/player.h"
#include "engine/players/player_spec.h"

namespace spar::engine {

// Plays international draughts through a program that listens for DXP at the
// spec's HOST:PORT, as NewOutsidePlayer describes. Its time comes from the
// game's clock, or else from the move-time of the setup's level.
absl::StatusOr<std::unique_ptr<Player>> NewDxpPlayer(const PlayerSetup& setup);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_DXP_PLAYER_H_
