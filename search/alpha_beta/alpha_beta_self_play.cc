#include "search/alpha_beta/alpha_beta_self_play.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spar::search {

// A forced move's value is that of the next search, so it needs none.
bool AlphaBetaSelfPlay::QueueLeaf(LeafBatch& batch) {
  if (search_.visits() > 0) return false;
  constexpr size_t kMaxTableBytes = 1 << 20;
  search_.Reserve(budget_.simulations, kMaxTableBytes);
  worker_.evaluator = batch.evaluator();
  const int64_t before = worker_.negamax.evaluations();
  search_.Run({&worker_, 1}, {.visits = budget_.simulations},
              [&] { return search_.move_count() > 1; });
  batch.CountEvaluations(worker_.negamax.evaluations() - before);
  return true;
}

// The largest of the logarithms plus Gumbel noise is a draw from the policy.
Move AlphaBetaSelfPlay::ChosenMove() {
  if (budget_.simulations > 0 || !search_.perfect_moves().empty())
    return search_.BestMove();
  std::vector<std::pair<float, Move>> draws;
  for (const RootMove& move : search_.Moves()) {
    draws.emplace_back(
        std::log(move.prior) + (budget_.noise * random_.Gumbel()), move.move);
  }
  return std::ranges::max(draws).second;
}

Outcome AlphaBetaSelfPlay::Expected() {
  return search_.move_count() > 1 || search_.proven() ? search_.outcome()
                                                      : Outcome();
}

// Each legal move is listed, as an NNUE's loss is among those that are.
std::vector<PolicyShare> AlphaBetaSelfPlay::PolicyTarget() {
  constexpr float kShareOfOthers = 1e-3F;
  std::vector<PolicyShare> target;
  if (search_.move_count() == 1) return target;
  float total = 0;
  for (const RootMove& move : search_.Moves()) {
    const bool best =
        target.empty() ||
        std::ranges::count(search_.perfect_moves(), move.move) > 0;
    target.push_back({static_cast<uint16_t>(state().PolicyIndex(move.move)),
                      best ? 1 : kShareOfOthers});
    total += target.back().share;
  }
  for (PolicyShare& entry : target) entry.share /= total;
  return target;
}

}  // namespace spar::search
