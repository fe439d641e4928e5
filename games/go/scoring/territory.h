#ifndef SPAR_GAMES_GO_SCORING_TERRITORY_H_
#define SPAR_GAMES_GO_SCORING_TERRITORY_H_

#include "games/go/bitboard.h"
#include "games/go/board.h"

// What Japanese rules leave out of the points that a side encloses.
//
// Nothing is read out: life is judged by shape, on a board whose borders are
// closed, although its neutral points may be open. The standard for a shape is
// that of David Wu's goscorer. The dead stay on the board, since they take room
// from the eyes that they lie in. Nothing here allocates.

namespace spar::go {

// Enclosed points, empty or under dead stones, that are no territory.
template <int Words>
struct Unscored {
  Bitboard<Words> seki_eyes;   // Of groups that live with fewer than two.
  Bitboard<Words> false_eyes;  // That must be filled, or some stones are lost.
};

template <int Words>
Unscored<Words> UnscoredPoints(const Board<Words>& board,
                               const Bitboard<Words>& dead);

// The stones of groups that lack two eyes and any open ground to make them in,
// and that face an enemy group in the same plight.
template <int Words>
Bitboard<Words> SekiStones(const Board<Words>& board,
                           const Bitboard<Words>& dead);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_TERRITORY_H_
