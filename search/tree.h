#ifndef SPAR_SEARCH_TREE_H_
#define SPAR_SEARCH_TREE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/random.h"
#include "games/game.h"
#include "search/leaf_batch.h"
#include "search/value_bias.h"

namespace spar::search {

using NodeId = int32_t;

// Turns a utility of the first player's into one of this side's.
inline float SignOf(Turn side) { return side == Turn::kSecond ? -1.0F : 1.0F; }

// Adds one part to a weighted mean of outcomes.
inline void AddShare(const Outcome& part, float share, Outcome& mean) {
  mean.score += share * part.score;
  for (int i = 0; i < kMaxOutcomes; ++i)
    mean.chances[i] += share * part.chances[i];
}

// A network without a policy scores the position after each move instead. The
// utilities, times this, are then the moves' logits.
inline constexpr float kLogitsPerUtility = 200;

struct Edge {
  Move move;
  float prior;   // Or the probability of a roll.
  NodeId child;  // Only once the edge is open.
};

// Outcomes and utilities here are the first player's.
struct Node {
  NodeId parent = -1;
  // Open edges, which have a child, come first. Unless it is a roll, the next
  // has the highest prior of the rest, so that a walk down the tree never looks
  // beyond it.
  int32_t first_edge = 0;
  uint16_t edge_count = 0;
  uint16_t open_count = 0;
  uint16_t in_flight = 0;  // Leaves at or below here that await the network.
  Turn turn = Turn::kOver;
  bool proven = false;  // Its outcome is exact, and it is searched no further.
  // A roll or a forced move. A walk goes through it without the network.
  bool automatic = false;
  int32_t visits = 0;
  // Hashes of the two moves that led here, 16 bits each.
  ValueBias::Kind last_moves = 0;
  float own_utility = 0;  // What the network said of this position itself.
  float utility = 0;      // The mean over all visits, weighted by TreeOptions.
  Outcome outcome;        // The plain mean.

  // +1 or -1: turns a utility into that of the side to move here.
  float side() const { return SignOf(turn); }
};

struct TreeOptions {
  bool plausible_moves_only = false;  // At a solved root, the perfect ones.
  float policy_temperature = 1;
  // The share of its ValueBias that is added to the network's utility.
  float bias_correction = 0;
  // The visits of a move that is worse than its node's mean by d count for
  // exp(-greed * d) each: exploring a bad move should not spoil a good node.
  float greed = 0;
  // Among a few moves, no prior is less than this over the square of their
  // number. A policy can all but rule out a kind of move that it has seldom
  // met, and trying one costs little where there are few.
  float prior_floor = 0;

  float FloorAmong(int moves) const {
    constexpr int kFewMoves = 12;
    return moves <= kFewMoves ? prior_floor / (moves * moves) : 0;
  }
};

// Whether `side` may make a move so many plies below the root. It is ignored
// where it would leave no move.
using MoveFilter = std::function<bool(Turn side, int ply, Move move)>;

// A leaf that awaits the network, and its place in the batch.
struct QueuedLeaf {
  NodeId node;
  int slot;
};

// What every kind of search shares: the nodes, their evaluation, chance, proofs
// and reuse from move to move. A search adds only its choice among the edges.
//
// There is no cache of evaluations: in 9x9 self-play, only 95 of 50,000 inputs
// came twice to the same network.
class Tree {
 public:
  static constexpr NodeId kRoot = 0;

  Tree(std::shared_ptr<const Game> game, const TreeOptions& options,
       uint64_t seed);

  // Forgets everything, and starts from `state`.
  void Reset(const State& state, MoveFilter filter = nullptr);
  // Plays a legal move at the root, and keeps the subtree below it. There must
  // be no filter.
  void Advance(Move move);

  enum class Descent : uint8_t {
    kQueued,    // The leaf awaits BackUp.
    kFinished,  // The leaf needed no network, and is backed up.
    kCollided,  // The leaf was already queued, and nothing has changed.
  };

  // Walks from the root to a leaf. Wherever a player has a choice, `choose`
  // gives the index of an edge that is open or next to open.
  Descent Descend(LeafBatch& batch, absl::FunctionRef<int(NodeId)> choose);
  // Takes in all the queued leaves, once the batch is evaluated.
  void BackUp(const LeafBatch& batch);
  // The same in two steps, between which other batches may be queued.
  std::vector<QueuedLeaf> TakeQueued() { return std::exchange(queued_, {}); }
  void BackUp(const LeafBatch& batch, std::span<const QueuedLeaf> leaves);

  // Opens the root's edge for `move`, out of the order of priors if need be,
  // and returns its index, which then stays the same.
  int OpenAtRoot(Move move);

  // Moves the root's priors towards `noise`, which has a probability for each.
  void AddNoiseAtRoot(std::span<const float> noise, float share);

  const Game& game() const { return *game_; }
  const State& state() const { return *root_state_; }
  const Node& node(NodeId id) const { return nodes_[id]; }
  const Node& root() const { return nodes_[kRoot]; }
  std::span<const Edge> edges(const Node& node) const {
    return std::span(edges_).subspan(node.first_edge, node.edge_count);
  }
  std::span<const Edge> open_edges(const Node& node) const {
    return edges(node).first(node.open_count);
  }
  // Whether the root has its moves and their priors.
  bool root_ready() const { return root().edge_count > 0; }
  // The root's State::PerfectMoves.
  std::span<const Move> perfect_moves() const { return perfect_moves_; }
  // Whether they leave a search nothing to find. The root is then proven by its
  // first visit. A proof does not settle a score, nor heed a filter.
  bool solved() const {
    return !perfect_moves_.empty() && !game_->encoding().has_score && !filter_;
  }
  int queued() const { return static_cast<int>(queued_.size()); }
  size_t bytes() const {
    return (nodes_.size() * sizeof(Node)) + (edges_.size() * sizeof(Edge));
  }

  // Whether `child` is proven to give the side to move at `parent` its best
  // outcome, or its worst.
  bool IsProvenWin(const Node& parent, const Node& child) const;
  bool IsProvenLoss(const Node& parent, const Node& child) const;

 private:
  std::span<Edge> MutableEdges(NodeId id);
  void ListPerfectMoves();
  bool SettleWithoutNetwork(NodeId id);
  void ListEdges(NodeId id);
  std::span<Move> Filtered(NodeId id, std::span<Move> moves) const;
  int Queue(NodeId id, LeafBatch& batch);
  Outcome ReadLogits(const QueuedLeaf& leaf, const LeafBatch& batch);
  void SetPriors(NodeId id);
  bool has_policy() const { return game_->encoding().policy_size() > 0; }
  void Open(NodeId id, int index);
  void BringUpNext(NodeId id);
  int ChooseRoll(const Node& node) const;
  void Propagate(NodeId leaf, Outcome outcome);
  float CorrectedUtility(const Node& node) const;
  float WeightedUtility(const Node& node) const;
  void TryToProve(Node& node, const Node& child);
  void KeepSubtree(NodeId top);

  std::shared_ptr<const Game> game_;
  TreeOptions options_;
  MoveFilter filter_;
  Random random_;
  ValueBias bias_;
  std::unique_ptr<State> root_state_;
  std::unique_ptr<State> walker_;  // The position during a descent.
  std::vector<Move> moves_;
  std::vector<Move> perfect_moves_;
  std::vector<QueuedLeaf> queued_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Node> spare_nodes_;  // KeepSubtree copies into these, and swaps.
  std::vector<Edge> spare_edges_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_TREE_H_
