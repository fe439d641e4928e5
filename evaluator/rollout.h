#ifndef SPAR_EVALUATOR_ROLLOUT_H_
#define SPAR_EVALUATOR_ROLLOUT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "engine/analysis/analysis.h"

namespace spar::evaluator {

struct RolloutOptions {
  int games = 0;  // For each move. At least 2.
  int threads = 1;
};

// Analyses a position of a game of dice by playing its round out: after each of
// the analyst's top plays, or with and without a double, or else from the roll.
// Both sides decide at the analyst's ply, or with none as the bare network
// does. All moves meet the same dice, and the luck of every roll is taken off
// the result. The number of threads does not change it.
absl::StatusOr<engine::Analysis> RollOut(engine::Analyst analyst,
                                         const State& state,
                                         std::string_view text,
                                         const RolloutOptions& options);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_ROLLOUT_H_
