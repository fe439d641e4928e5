#ifndef SPAR_GAMES_GO_LADDER_H_
#define SPAR_GAMES_GO_LADDER_H_

#include "games/go/board.h"

namespace spar::go {

// A ladder is a capture by ataris alone. As in KataGo, the defender is taken to
// win every single ko, and to escape from a fight that is too long to read.

// Whether a chain with one liberty is caught although its owner moves first.
template <int Words>
bool IsLaddered(const Board<Words>& board, Colour owner,
                const Bitboard<Words>& chain);

// The ataris that catch a chain with two liberties in a ladder.
template <int Words>
Bitboard<Words> LadderStarts(const Board<Words>& board, Colour owner,
                             const Bitboard<Words>& chain);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_LADDER_H_
