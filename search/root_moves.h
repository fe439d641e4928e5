#ifndef SPAR_SEARCH_ROOT_MOVES_H_
#define SPAR_SEARCH_ROOT_MOVES_H_

#include <vector>

#include "games/game.h"
#include "search/puct.h"

namespace spar::search {

// What a search has found out about a move, for the side that would play it.
// One with no visits has the outcome and utility of the position before it.
struct RootMove {
  struct Step {
    Move move;
    int visits;
  };

  Move move = 0;
  int visits = 0;
  float prior = 0;  // The network's own, before the search softened it.
  Outcome outcome = {};
  float utility = 0;
  std::vector<Step> line = {};  // The move, and the best play after it.
};

// All of them: the move to play, and then the rest by their visits. The search
// needs at least one visit.
std::vector<RootMove> RootMovesOf(const PuctSearch& search);

// A node's outcome, for the side to move at the root.
Outcome MoversOutcome(const Tree& tree, const Node& node);

}  // namespace spar::search

#endif  // SPAR_SEARCH_ROOT_MOVES_H_
