#ifndef SPAR_ENGINE_PLAYERS_BASELINES_H_
#define SPAR_ENGINE_PLAYERS_BASELINES_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/random.h"
#include "engine/players/player.h"
#include "games/game.h"

namespace spar::engine {

// Picks a legal move. It is called from several threads.
using MoveRule =
    std::function<Move(const State&, Random&, const std::stop_token&)>;

// A player that needs no network, and remembers nothing between moves.
std::unique_ptr<Player> NewInstantPlayer(std::string name, MoveRule rule);

// Picks evenly among the plausible moves: in Go it does not fill its own eyes.
std::unique_ptr<Player> NewRandomPlayer(const Game& game,
                                        std::string name = "random");

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_BASELINES_H_
