#include "learner/training/pacer.h"

#include <algorithm>
#include <cmath>

#include "learner/training/schedule.h"

namespace spar::learner {

Pacer::Pace Pacer::Update(const Situation& now) {
  const GameTotals& totals = now.totals;
  const auto trainable = static_cast<double>(totals.trainable_positions);
  const double spent = now.progress.spent_positions();
  const double share = now.may_step ? spent / trainable : 1;
  const bool behind =
      now.may_step && IsFarBehind(config_, spent, totals.trainable_positions);
  if (!behind) {
    behind_since_.reset();
  } else if (!behind_since_) {
    behind_since_ = now.seconds;
  }

  Pace pace = {.flops = (share * totals.flops) + now.progress.flops()};
  const double for_training = limits_.seconds - now.seconds_kept_back;
  const auto part = [](double count, int64_t limit) {
    return limit == RunLimits::kNone ? 0 : count / static_cast<double>(limit);
  };
  pace.budget_used = std::max(
      {now.seconds / for_training, pace.flops / limits_.flops,
       part(share * static_cast<double>(totals.games), limits_.games),
       part(static_cast<double>(now.progress.steps()), limits_.steps)});
  pace.milestone = PassesMilestone(pace.budget_used);
  pace.actors_rest = totals.games >= limits_.games;
  if (std::isinf(limits_.flops)) {
    pace.forgo = behind && (limits_.games == RunLimits::kNone ||
                            now.seconds - *behind_since_ > kPatienceSeconds);
    return pace;
  }

  // Each position gets all its samples, however slow training is.
  const v1::TrainingConfig& training = config_.training();
  const double batches_owed =
      now.may_step ? std::floor((trainable - spent) * training.reuse() /
                                training.batch_size())
                   : 0;
  const double committed = totals.flops + now.progress.flops() +
                           (batches_owed * now.flops_per_batch);
  pace.actors_rest |= behind || committed >= limits_.flops;
  return pace;
}

bool Pacer::PassesMilestone(double budget_used) {
  constexpr double kMilestones = 4;
  const auto halvings = static_cast<int>(
      std::clamp(-std::log2(std::max(budget_used, 0.0)), 0.0, kMilestones));
  const int before = halvings_.value_or(halvings);
  halvings_ = std::min(halvings, before);
  return halvings < before;
}

}  // namespace spar::learner
