#ifndef SPAR_SEARCH_PUCT_H_
#define SPAR_SEARCH_PUCT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "games/game.h"
#include "search/leaf_batch.h"
#include "search/root_move.h"
#include "search/tree.h"

namespace spar::search {

struct PuctOptions {
  float exploration = 1.1F;
  // An untried move is taken to be this much worse than its parent, times the
  // square root of the priors already tried.
  float first_play_reduction = 0.2F;
  // If set, it is taken to be worth this instead.
  std::optional<float> first_play_value = std::nullopt;
  // A policy trained on Gumbel search's targets is too sure of itself: a
  // temperature of 1.4 gained 62 +- 44 Elo over 1, and 1.8 was no worse. The
  // bias correction, greed and caution together gained 80 +- 52.
  TreeOptions tree = {.policy_temperature = 1.6F,
                      .bias_correction = 0.45F,
                      .greed = 3,
                      .prior_floor = 0.4F};
  // The move played has the best utility less this over the square root of its
  // visits, among those with at least a sixth of the most visits.
  float caution = 0.4F;
  size_t max_tree_bytes = size_t{1} << 30;  // Or of a transposition table.
  bool even_for_nnue = false;  // Whether the Searcher prefers it to alpha-beta.
};

// The tree search of the Searcher, which can stop at any time:
//
//   while (!search.Done(visits)) {
//     search.QueueLeaves(batch, visits, 1);
//     batch.Evaluate();
//     search.BackUp(batch);
//   }
//   search.Advance(search.BestMove());
//
// A seed gives the same moves whatever else shares the batch.
class PuctSearch {
 public:
  // Starts at the game's first position.
  PuctSearch(std::shared_ptr<const Game> game, const PuctOptions& options,
             uint64_t seed);

  void Reset(const State& state, MoveFilter filter = nullptr) {
    tree_.Reset(state, std::move(filter));
  }
  // Plays either side's move, or a roll. The visits below it count towards the
  // next search.
  void Advance(Move move) { tree_.Advance(move); }

  void AddNoiseAtRoot(std::span<const float> noise, float share) {
    tree_.AddNoiseAtRoot(noise, share);
  }

  // Whether the root, where a player must be to move, has `visits`, or is
  // proven, or the tree has reached its limit of bytes.
  bool Done(int visits) const;
  // Queues up to `max_leaves`, kept apart by virtual loss. It may queue none.
  void QueueLeaves(LeafBatch& batch, int visits, int max_leaves);
  void BackUp(const LeafBatch& batch) { tree_.BackUp(batch); }
  // For several batches at once, each with the leaves that were queued in it.
  std::vector<QueuedLeaf> TakeQueued() { return tree_.TakeQueued(); }
  void BackUp(const LeafBatch& batch, std::span<const QueuedLeaf> leaves) {
    tree_.BackUp(batch, leaves);
  }

  // Needs at least one visit. With just one it is the network's first choice,
  // unless the game knows the perfect moves.
  Move BestMove() const;
  // That move, and then all the others by their visits.
  std::vector<RootMove> RootMoves() const;

  const State& state() const { return tree_.state(); }
  const Tree& tree() const { return tree_; }

 private:
  int Choose(NodeId id) const;

  PuctOptions options_;
  Tree tree_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_PUCT_H_
