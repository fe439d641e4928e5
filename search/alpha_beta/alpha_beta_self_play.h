#ifndef SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_SELF_PLAY_H_
#define SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_SELF_PLAY_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "search/alpha_beta/alpha_beta.h"
#include "search/self_play_search.h"

namespace spar::search {

// Self-play for a batch that has an Evaluator, which it uses at once and in
// place of the batch. A simulation is a visit, and the policy's target is the
// best move.
class AlphaBetaSelfPlay final : public SelfPlaySearch {
 public:
  AlphaBetaSelfPlay(const std::shared_ptr<const Game>& game, uint64_t seed)
      : search_(game), worker_{Negamax(game)}, random_(seed) {}

  void Reset(const State& state) override { search_.Reset(state); }
  void Advance(Move move) override { search_.Advance(move); }
  void Begin(const MoveBudget& budget) override { budget_ = budget; }
  bool QueueLeaf(LeafBatch& batch) override;
  void BackUp(const LeafBatch& /*batch*/) override {}
  Move ChosenMove() override;
  std::vector<PolicyShare> PolicyTarget() override;
  Outcome Expected() override;
  const State& state() const override { return search_.state(); }

 private:
  AlphaBeta search_;
  AlphaBeta::Worker worker_;
  Random random_;
  MoveBudget budget_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_SELF_PLAY_H_
