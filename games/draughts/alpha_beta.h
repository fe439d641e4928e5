#ifndef SPAR_GAMES_DRAUGHTS_ALPHA_BETA_H_
#define SPAR_GAMES_DRAUGHTS_ALPHA_BETA_H_

#include <stop_token>

#include "base/random.h"
#include "games/draughts/position.h"

namespace spar::draughts {

// A plain search that counts material: every move to `depth` plies, and then
// captures until there are none. A man is worth 100, and a king 150, or 300 if
// it flies; in the losing game they count against their owner. A draw is worth
// 0, and a quicker win more than a slower.

// For the side to move.
int AlphaBetaValue(const Position& position, int depth);

// One of the best moves, each as likely as another. The game must not be over.
// After a stop request it is any legal move.
Move AlphaBetaMove(const Position& position, int depth, Random& random,
                   const std::stop_token& stop = {});

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ALPHA_BETA_H_
