#ifndef SPAR_SEARCH_ROOT_MOVE_H_
#define SPAR_SEARCH_ROOT_MOVE_H_

#include <algorithm>
#include <optional>
#include <vector>

#include "games/game.h"

namespace spar::search {

// What a cube decision is worth to the side that may double.
struct CubeEquities {
  float no_double = 0;
  float double_take = 0;
  float double_pass = 1;

  float doubled() const { return std::min(double_take, double_pass); }
  float best() const { return std::max(no_double, doubled()); }
};

// What a search has found out about a move, for the side that would play it.
// One with no visits has the outcome and utility of the position before it.
struct RootMove {
  struct Step {
    Move move;
    int visits;
  };

  Move move = 0;
  int visits = 0;
  float prior = 0;       // The network's own, before the search softened it.
  Outcome outcome = {};  // In a match of several rounds, of this one.
  float utility = 0;
  bool proven = false;  // Its outcome is exact.
  bool proven_loss = false;
  std::optional<int> ply = std::nullopt;  // With dice, how far it was searched.
  std::optional<CubeEquities> cube = std::nullopt;  // Of the whole decision.
  std::vector<Step> line = {};  // The move, and the best play after.
  // The network's first choice where the line ends, if it was asked there.
  std::optional<Move> guess = std::nullopt;
};

// Turns an outcome of the first player's into one of this side's, or back.
inline Outcome OutcomeFor(Turn side, const Outcome& outcome, const Game& game) {
  return side == Turn::kSecond ? Opposite(outcome, game.encoding()) : outcome;
}

}  // namespace spar::search

#endif  // SPAR_SEARCH_ROOT_MOVE_H_
