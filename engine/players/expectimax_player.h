#ifndef SPAR_ENGINE_PLAYERS_EXPECTIMAX_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_EXPECTIMAX_PLAYER_H_

#include <memory>
#include <string>

#include "engine/players/player.h"
#include "engine/players/search_limits.h"
#include "net/backends/backend.h"
#include "search/expectimax.h"

namespace spar::engine {

// The limits for a search that begins now.
search::ExpectimaxLimits ExpectimaxLimitsOf(const SearchLimits& limits);

// For a game whose network has no policy. It never resigns.
std::unique_ptr<Player> NewExpectimaxPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network, const SearchLimits& limits);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_EXPECTIMAX_PLAYER_H_
