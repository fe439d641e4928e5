#ifndef SPAR_ENGINE_PLAYERS_RANDOM_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_RANDOM_PLAYER_H_

#include <memory>

#include "engine/players/player.h"
#include "games/game.h"

namespace spar {

// Picks evenly among the plausible moves: in Go it does not fill its own eyes.
std::unique_ptr<Player> NewRandomPlayer(const Game& game);

}  // namespace spar

#endif  // SPAR_ENGINE_PLAYERS_RANDOM_PLAYER_H_
