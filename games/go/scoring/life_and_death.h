#ifndef SPAR_GAMES_GO_SCORING_LIFE_AND_DEATH_H_
#define SPAR_GAMES_GO_SCORING_LIFE_AND_DEATH_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "games/go/board.h"
#include "games/go/rules.h"

namespace spar::go {

// A fight over one chain, on a part of the board. A pass lifts a ko's ban. A
// defender who moves first has one ko threat until it passes, as an attacker
// who can wait would remove all threats: so a bent four in the corner dies.
struct LifeProblem {
  using Cells = Bitboard<6>;

  Board<6> board;
  Cells region;  // Nobody plays outside it, and no stone there can be captured.
  Cells target;
  Colour defender;  // The target's colour.
  Colour mover;
};

// The chance that the defender ends up with any of the target's points, by
// Monte Carlo tree search. It is quick if the first playouts bear out what is
// `expected`, and gives that as certain if `go_on` stops it. Otherwise the same
// problem always gets the same answer.
float ChanceToLive(const LifeProblem& problem, bool expected,
                   absl::FunctionRef<bool()> go_on);

// Who ends up with each point when the whole board is played out at random:
// from -1 to 1, which is Black. It is nearer to 0 if `go_on` stops it.
std::vector<float> OwnershipByPlayouts(const Board<6>& board,
                                       absl::FunctionRef<bool()> go_on);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_LIFE_AND_DEATH_H_
