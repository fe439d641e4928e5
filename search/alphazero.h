#ifndef SPAR_SEARCH_ALPHAZERO_H_
#define SPAR_SEARCH_ALPHAZERO_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "search/puct.h"
#include "search/self_play_search.h"

namespace spar::search {

// As in proto/config.proto's PuctConfig.
struct AlphaZeroOptions {
  float cpuct = 2.5F;
  float noise_share = 0.25F;
  float noise_concentration = 10.8F;
  int sampled_moves = 30;
};

// The published search for self-play (Silver et al., 2017 and 2018): plain PUCT
// with Dirichlet noise at the root, whose visits are the policy's target. The
// game must have a policy.
class AlphaZeroSearch final : public TreeSelfPlay {
 public:
  AlphaZeroSearch(std::shared_ptr<const Game> game,
                  const AlphaZeroOptions& options, uint64_t seed);

  void Reset(const State& state) override;
  void Advance(Move move) override;
  void Begin(const MoveBudget& budget) override;
  bool QueueLeaf(LeafBatch& batch) override;
  void BackUp(const LeafBatch& batch) override { puct_.BackUp(batch); }
  Move ChosenMove() override;
  std::span<const float> ImprovedPolicy() override;
  Outcome Expected() override { return tree().root().outcome; }
  const Tree& tree() const override { return puct_.tree(); }

 private:
  void AddNoise();

  AlphaZeroOptions options_;
  PuctSearch puct_;
  Random random_;

  int moves_played_ = 0;
  MoveBudget budget_;
  std::optional<int> last_visit_;  // Set once the root has been evaluated.
  std::vector<float> weights_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHAZERO_H_
