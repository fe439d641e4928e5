#ifndef SPAR_GAMES_DRAUGHTS_MATERIAL_H_
#define SPAR_GAMES_DRAUGHTS_MATERIAL_H_

#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// In hundredths of a man. In the losing game, pieces count against their owner.
inline int MaterialLead(const Rules& rules, const Board& board, Colour side) {
  const int king = rules.flying ? 300 : 150;
  const auto worth = [&](Squares pieces) {
    return (100 * Count(pieces & ~board.kings)) +
           (king * Count(pieces & board.kings));
  };
  const int lead = worth(board.pieces[side]) - worth(board.pieces[Other(side)]);
  return rules.losing ? -lead : lead;
}

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_MATERIAL_H_
