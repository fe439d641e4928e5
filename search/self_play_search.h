#ifndef SPAR_SEARCH_SELF_PLAY_SEARCH_H_
#define SPAR_SEARCH_SELF_PLAY_SEARCH_H_

#include <cstdint>
#include <span>
#include <vector>

#include "games/game.h"
#include "search/leaf_batch.h"
#include "search/tree.h"

namespace spar::search {

struct MoveBudget {
  int simulations = 0;  // With none, the move is drawn from the bare policy.
  int considered_moves = 1;  // For a search that picks a few.
  float noise = 1;  // 1 draws the moves by their priors; 0 takes the likeliest.
};

struct PolicyShare {
  uint16_t index;  // As State::PolicyIndex gives it.
  float share;
};

// Gives self-play a move and its training targets, a leaf at a time. It starts
// at the game's first position.
class SelfPlaySearch {
 public:
  virtual ~SelfPlaySearch() = default;

  virtual void Reset(const State& state) = 0;
  // Plays a move or a roll. What is known below it informs the next search.
  virtual void Advance(Move move) = 0;

  // Begins a search of the root, where a player must be to move.
  virtual void Begin(const MoveBudget& budget) = 0;
  // Queues one leaf, or does the like work, or returns false because the search
  // has finished.
  virtual bool QueueLeaf(LeafBatch& batch) = 0;
  virtual void BackUp(const LeafBatch& batch) = 0;

  // The results of a finished search.
  virtual Move ChosenMove() = 0;
  // Empty if the position has nothing to teach.
  virtual std::vector<PolicyShare> PolicyTarget() = 0;
  // What following that policy leads to, for the first player. All zeros if it
  // has no idea.
  virtual Outcome Expected() = 0;

  virtual const State& state() const = 0;
};

// One that grows a Tree.
class TreeSelfPlay : public SelfPlaySearch {
 public:
  // One probability for each of the root's edges, valid until the next call.
  virtual std::span<const float> ImprovedPolicy() = 0;
  virtual const Tree& tree() const = 0;

  // That policy, without its negligible shares.
  std::vector<PolicyShare> PolicyTarget() final;
  const State& state() const final { return tree().state(); }
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_SELF_PLAY_SEARCH_H_
