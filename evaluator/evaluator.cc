#include "evaluator/evaluator.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/task_group.h"
#include "evaluator/gate_player.h"
#include "evaluator/rater.h"
#include "games/registry.h"
#include "rpc/connection.h"

namespace spar::evaluator {
namespace {

void WarnOfIdleAnchors(const EvaluatorOptions& options,
                       const v1::RatingConfig& rating) {
  for (const auto& [name, make] : options.anchors) {
    if (std::ranges::count(rating.anchors(), name) > 0) continue;
    options.log(absl::StrCat("--anchor ", name,
                             " has no games until the learner's config lists "
                             "it in rating.anchors"));
  }
}

absl::Status JoinAndPlay(const EvaluatorOptions& options, CoreBudget& budget,
                         const std::stop_token& stop) {
  rpc::Connection learner(options.learner, v1::ROLE_EVALUATOR, options.log,
                          options.credentials, options.counts);
  SPAR_ASSIGN_OR_RETURN(const v1::Config config, learner.Join(stop));
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  SPAR_ASSIGN_OR_RETURN(const Anchors anchors,
                        Anchors::Make(options.anchors, game));
  anchors.Announce(learner);
  WarnOfIdleAnchors(options, config.rating());

  Workplace place = {learner, budget, game, options.backend};
  // The two sides of a pair's games are in different batches.
  place.backend.workload = {options.threads, PairsPerThread(config.gate())};
  std::vector<Task> tasks = {[&](const std::stop_token& halt) {
    return PlayGateMatches(place, config.gate(), options.threads, options.log,
                           halt);
  }};
  const double share =
      options.spare_share.value_or(config.rating().compute_share());
  const double cores = share > 0 ? std::min(share, 1.0) * options.threads : 0;
  const int raters = static_cast<int>(std::ceil(cores));
  tasks.insert(tasks.end(), raters, [&](const std::stop_token& halt) {
    return RunRater(place, anchors, cores / raters, halt,
                    options.baseline_pair_time);
  });
  return RunTogether(tasks, stop);
}

}  // namespace

absl::Status RunEvaluator(const EvaluatorOptions& options, CoreBudget& budget,
                          std::stop_token stop) {
  absl::Status status = JoinAndPlay(options, budget, stop);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace spar::evaluator
