#ifndef SPAR_ENGINE_PLAYERS_INSTANT_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_INSTANT_PLAYER_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/random.h"
#include "engine/players/player.h"

namespace spar {

// Picks a legal move. It is called from several threads.
using MoveRule =
    std::function<Move(const State&, Random&, const std::stop_token&)>;

// A player that needs no network, and remembers nothing between moves.
std::unique_ptr<Player> NewInstantPlayer(std::string name, MoveRule rule);

}  // namespace spar

#endif  // SPAR_ENGINE_PLAYERS_INSTANT_PLAYER_H_
