#ifndef SPAR_SEARCH_GUMBEL_H_
#define SPAR_SEARCH_GUMBEL_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "search/leaf_batch.h"
#include "search/tree.h"

namespace spar::search {

struct GumbelBudget {
  int simulations = 0;  // With none, the move is drawn from the bare policy.
  int considered_moves = 1;
  float noise = 1;  // 1 draws the moves by their priors; 0 takes the likeliest.
};

// The search for self-play (Danihelka et al., "Policy improvement by planning
// with Gumbel", 2022). It draws a few moves without replacement, and splits the
// simulations among them by sequential halving. Even two simulations give a
// policy that is better than the network's.
class GumbelSearch {
 public:
  // Starts at the game's first position. `value_scale` is the paper's c_scale.
  GumbelSearch(std::shared_ptr<const Game> game, float value_scale,
               uint64_t seed);

  void Reset(const State& state) { tree_.Reset(state); }
  // Plays a move or a roll. What is known below it informs the next search.
  void Advance(Move move) { tree_.Advance(move); }

  // Begins a search of the root, where a player must be to move.
  void Begin(const GumbelBudget& budget);
  // Queues one leaf, or returns false because the search has finished.
  bool QueueLeaf(LeafBatch& batch);
  void BackUp(const LeafBatch& batch) { tree_.BackUp(batch); }

  // The results of a finished search.
  Move ChosenMove();
  // One probability for each of the root's edges, valid until the next call.
  std::span<const float> ImprovedPolicy();
  // What following that policy leads to, for the first player.
  Outcome Expected();

  const State& state() const { return tree_.state(); }
  const Tree& tree() const { return tree_; }

 private:
  struct Candidate {
    Move move;
    float key;  // The log of the prior, plus noise.
    int edge;
  };

  // Turns utilities at one node into logits to add to the policy's.
  struct Boost {
    float best;       // The highest utility, which gets no boost.
    float unvisited;  // The utility assumed for a move without visits.
    float slope;

    float Of(const Node& parent, const Node& child) const;
    float OfUnvisited() const { return slope * (unvisited - best); }
  };

  void DrawCandidates();
  void RankCandidates();
  void StartPhase();
  int NextAtRoot();
  int ChooseBelowRoot(const Node& node);
  Boost BoostAt(const Node& node) const;

  Tree tree_;
  float value_scale_;
  Random random_;

  GumbelBudget budget_;
  std::vector<Candidate> candidates_;  // Those still in the running.
  int simulations_left_ = 0;
  int left_in_phase_ = 0;
  int next_candidate_ = 0;
  std::vector<float> weights_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_GUMBEL_H_
