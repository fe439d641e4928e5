#ifndef SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_

#include <memory>
#include <string>

#include "engine/players/player.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/limits.h"

namespace spar::engine {

// Searches with a network made ready for this game. It never resigns.
std::unique_ptr<Player> NewNetworkPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network,
    const search::SearchLimits& limits);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_
