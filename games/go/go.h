#ifndef SPAR_GAMES_GO_GO_H_
#define SPAR_GAMES_GO_GO_H_

#include <memory>

#include "games/game.h"
#include "games/go/rules.h"
#include "games/module.h"

namespace spar::go {

GameModule Module();

// Go under these rules. Its states are go::Position.
std::shared_ptr<const Game> MakeGo(const Rules& rules);

// Null for a game that is not Go.
const Rules* RulesOf(const Game& game);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_GO_H_
