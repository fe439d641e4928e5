#ifndef SPAR_GAMES_GO_SCORING_AREA_H_
#define SPAR_GAMES_GO_SCORING_AREA_H_

#include "games/go/board.h"

namespace spar::go {

// The Tromp-Taylor count: a side's stones, and the empty points that reach them
// and not the other side's.
template <int Words>
Bitboard<Words> Area(const Board<Words>& board, Colour colour);

// The regions that `colour` keeps even if it always passes, with any enemy
// stones inside: those walled in by chains that are alive by Benson's rule, and
// too narrow for two eyes.
template <int Words>
Bitboard<Words> SafeTerritory(const Board<Words>& board, Colour colour);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_AREA_H_
