#ifndef SPAR_GAMES_DRAUGHTS_SHOTS_H_
#define SPAR_GAMES_DRAUGHTS_SHOTS_H_

#include <span>

#include "games/draughts/board.h"
#include "games/draughts/rules.h"
#include "games/game.h"

namespace spar::draughts {

// As State::Shots. In the losing game, pieces count against their owner.
std::span<Move> ListShots(const Rules& rules, const Board& board, Trade least,
                          std::span<Move> room);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_SHOTS_H_
