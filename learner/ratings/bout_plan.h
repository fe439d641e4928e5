#ifndef SPAR_LEARNER_RATINGS_BOUT_PLAN_H_
#define SPAR_LEARNER_RATINGS_BOUT_PLAN_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "learner/ratings/run_ratings.h"
#include "learner/storage/database/bout_results.h"

namespace spar::learner {

struct BoutPlan {
  Matchup matchup;
  int pairs = 0;
};

// What limits the choice of a bout.
struct BoutChoices {
  int64_t max_pairs = 0;                 // As in RatingConfig.
  std::set<std::string> anchors = {};    // That the evaluator can play.
  std::set<int64_t> lost_networks = {};  // Whose files cannot be read.
  std::vector<BoutPlan> in_progress = {};
};

// Picks the bout that does most for the run's weakest links. Each point of the
// curve may play the one before it, and the best network and the anchors may
// play any. Nothing if all are known well enough.
std::optional<BoutPlan> PlanBout(const RunRatings& ratings,
                                 const BoutChoices& choices);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RATINGS_BOUT_PLAN_H_
