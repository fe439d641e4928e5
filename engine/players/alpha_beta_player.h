#ifndef SPAR_ENGINE_PLAYERS_ALPHA_BETA_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_ALPHA_BETA_PLAYER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/players/player.h"

namespace spar::engine {

// Plays by games/draughts/alpha_beta.h, and so refuses any other game.
absl::StatusOr<std::unique_ptr<Player>> NewAlphaBetaPlayer(std::string name,
                                                           const Game& game,
                                                           int depth);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_ALPHA_BETA_PLAYER_H_
