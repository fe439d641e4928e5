#ifndef SPAR_LEARNER_TRAINING_PACER_H_
#define SPAR_LEARNER_TRAINING_PACER_H_

#include <optional>

#include "learner/options.h"
#include "learner/storage/game_log.h"
#include "proto/config.pb.h"
#include "proto/storage.pb.h"

namespace spar::learner {

// Tells how much of a run's limits is used, and keeps training and self-play in
// step. Games count towards a limit only as their allowance of samples is
// spent, so a burst of them cannot cut the learning rate's decay short.
class Pacer {
 public:
  // Under a limit in games, a learner keeps its allowance for so long after it
  // has fallen far behind. Beyond that it is no burst, but too many actors.
  static constexpr double kPatienceSeconds = 300;

  struct Situation {
    double seconds = 0;  // Of the time limit, and kept back from it.
    double seconds_kept_back = 0;
    GameTotals totals = {};
    v1::TrainingProgress progress = {};
    double flops_per_batch = 0;
    bool may_step = false;  // On the run's own games.
  };

  struct Pace {
    double budget_used = 0;  // Of the nearest limit: training ends at 1.
    double flops = 0;        // That have gone into the weights.
    bool forgo = false;      // As in SpentAfterForgoing.
    bool actors_rest = false;
    // The budget is just now 1/16, 1/8, 1/4 or 1/2 used.
    bool milestone = false;
  };

  // The config must outlive it.
  Pacer(const v1::Config& config, const RunLimits& limits)
      : config_(config), limits_(limits) {}

  Pace Update(const Situation& now);

 private:
  bool PassesMilestone(double budget_used);

  const v1::Config& config_;
  const RunLimits limits_;
  std::optional<double> behind_since_;
  std::optional<int> halvings_;  // Of the budget, down to what is used.
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_PACER_H_
