#ifndef SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_
#define SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_

#include <memory>

#include "games/draughts/board.h"
#include "games/draughts/rules.h"
#include "games/game.h"
#include "games/module.h"

namespace spar::draughts {

GameModule Module();

// Its states are Positions. `rules` is one of kAllRules.
std::shared_ptr<const Game> MakeDraughts(const Rules& rules,
                                         const Board& start);

// Null for a game that is not draughts.
const Rules* RulesOf(const Game& game);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_
