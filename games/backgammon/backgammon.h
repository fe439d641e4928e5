#ifndef SPAR_GAMES_BACKGAMMON_BACKGAMMON_H_
#define SPAR_GAMES_BACKGAMMON_BACKGAMMON_H_

#include <memory>

#include "games/backgammon/rules.h"
#include "games/game.h"
#include "games/module.h"

namespace spar::backgammon {

GameModule Module();

// Its states are Positions. Its values are cubeless equities, even with a cube.
std::shared_ptr<const Game> MakeBackgammon(const Rules& rules);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_BACKGAMMON_H_
