#ifndef SPAR_SEARCH_LEAF_BATCH_H_
#define SPAR_SEARCH_LEAF_BATCH_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar::search {

// Positions that any number of searches want from one network. Each round is:
// every search queues, Evaluate, every search backs up. The next Add then
// starts a new batch. For one thread.
class LeafBatch {
 public:
  LeafBatch(std::shared_ptr<const Game> game, const net::Network& network);

  // Not between Submit and Collect.
  void SetNetwork(const net::Network& network) {
    if (!backend_->TakeWeights(network)) backend_ = network.NewBackend();
  }

  // Queues a position, to be shown to the network under one of the game's
  // symmetries. Returns its slot.
  int Add(const State& state, int symmetry);
  // Queues the position after a legal move. If that ends a round, or has an
  // exact result, the slot's outcome is that, and the network is not asked.
  int AddAfter(const State& state, Move move);
  static bool IsExact(int slot) { return slot < 0; }

  // Starts to evaluate what was queued, which may be nothing, and waits for
  // that. Nothing else may be called in between.
  absl::Status Submit();
  absl::Status Collect();
  // Both at once.
  absl::Status Evaluate();
  // With nothing queued: evaluates one position, as a backend can take far
  // longer over its first batch than a clock allows for a move.
  absl::Status WarmUp();

  // What the network expects, for the first player, of the outcomes that the
  // position has not ruled out.
  Outcome outcome(int slot) const;
  // The logit of a move, by its policy index in the position as it was added.
  float logit(int slot, int policy_index) const {
    const int seen_at = policy_maps_[slots_[slot].symmetry][policy_index];
    return policy_[(slot * encoding_.policy_size()) + seen_at];
  }

  // Makes every later batch keep the ownership, if the game has any.
  void WantOwnership() { wants_ownership_ = encoding_.has_ownership; }
  // Who is expected to own a point of the position as it was added: from -1 to
  // 1, which is the first player.
  float ownership(int slot, int point) const;
  // Evaluates what was queued, and returns its mean ownership of each point.
  absl::StatusOr<std::vector<float>> MeanOwnership();

  // The backend's, if it has one and the game suits alpha-beta search.
  net::Evaluator* evaluator() const {
    return game_->suits_alpha_beta() ? backend_->evaluator() : nullptr;
  }
  void CountEvaluations(int64_t count) { evaluations_ += count; }

  // Positions evaluated so far.
  int64_t evaluations() const { return evaluations_; }

 private:
  struct Slot {
    int symmetry;
    Turn turn;
    OutcomeSet ruled_out;
  };

  void MakeRoom(size_t slots);

  std::shared_ptr<const Game> game_;
  Encoding encoding_;
  std::vector<std::vector<int>> policy_maps_;  // For each symmetry.

  std::unique_ptr<State> after_;
  std::vector<Outcome> results_;  // Of slots -1, -2 and so on.
  bool evaluated_ = false;
  bool wants_ownership_ = false;
  int queued_ = 0;
  int64_t evaluations_ = 0;
  std::vector<Slot> slots_;
  std::vector<PointBits> upright_;  // One position, before its symmetry.
  std::vector<float> upright_globals_;
  std::vector<PointBits> points_;
  std::vector<float> globals_;
  std::vector<float> policy_;
  std::vector<float> outcomes_;
  std::vector<float> scores_;
  std::vector<float> ownership_;
  net::Outputs submitted_;
  // Last, as it may be writing to the vectors until it is destroyed.
  std::unique_ptr<net::Backend> backend_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_LEAF_BATCH_H_
