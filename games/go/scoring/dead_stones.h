#ifndef SPAR_GAMES_GO_SCORING_DEAD_STONES_H_
#define SPAR_GAMES_GO_SCORING_DEAD_STONES_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "games/game.h"
#include "games/go/position.h"
#include "games/go/scoring/count.h"

namespace spar::go {

// What becomes of a board on which nobody plays on.
struct Verdict {
  std::vector<float> ownership;  // From -1 to 1, which is Black.
  std::vector<Move> dead;
  Count count;  // Without the dead.
};

// Whether there are too few stones for a wall each, and so for a finished game.
bool IsSparse(const Position& position);

// Corrects an estimate of who owns each point, and counts by that. Benson's
// rule settles what it can. For as long as `go_on` allows, playouts fill in the
// estimate's doubts, and a search tries to refute it for each other chain.
Verdict JudgeStones(const Position& position, std::vector<float> ownership,
                    absl::FunctionRef<bool()> go_on);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_DEAD_STONES_H_
