#ifndef SPAR_SEARCH_GUMBEL_H_
#define SPAR_SEARCH_GUMBEL_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "search/leaf_batch.h"
#include "search/self_play_search.h"
#include "search/tree.h"

namespace spar::search {

// The search for self-play (Danihelka et al., "Policy improvement by planning
// with Gumbel", 2022). It draws a few moves without replacement, and splits the
// simulations among them by sequential halving. Even two simulations give a
// policy that is better than the network's.
class GumbelSearch final : public TreeSelfPlay {
 public:
  // `value_scale` is the paper's c_scale.
  GumbelSearch(std::shared_ptr<const Game> game, float value_scale,
               uint64_t seed);

  void Reset(const State& state) override { tree_.Reset(state); }
  void Advance(Move move) override { tree_.Advance(move); }
  void Begin(const MoveBudget& budget) override;
  bool QueueLeaf(LeafBatch& batch) override;
  void BackUp(const LeafBatch& batch) override { tree_.BackUp(batch); }
  Move ChosenMove() override;
  std::span<const float> ImprovedPolicy() override;
  Outcome Expected() override;
  const Tree& tree() const override { return tree_; }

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

  MoveBudget budget_;
  std::vector<Candidate> candidates_;  // Those still in the running.
  int simulations_left_ = 0;
  int left_in_phase_ = 0;
  int next_candidate_ = 0;
  std::vector<float> weights_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_GUMBEL_H_
