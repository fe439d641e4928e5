#include "learner/monitoring/holdups.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_format.h"
#include "learner/service/worker_registry.h"

namespace spar::learner {
namespace {

std::string LackOfData(const v1::Config& config, const v1::RunStatus& status) {
  const int64_t least = config.window().min_positions();
  std::string text =
      status.trainable_positions() < least
          ? absl::StrFormat("training starts at %d positions, and has %d",
                            least, status.trainable_positions())
          : "training has used its positions as often as training.reuse "
            "allows; more actors would speed it up";
  for (const v1::WorkerStatus& worker : status.workers()) {
    if (worker.rejected_games() <= worker.games()) continue;
    return absl::StrFormat("%s; most games of %s are rejected (%s)", text,
                           worker.name(), worker.last_rejection());
  }
  return text;
}

}  // namespace

Holdups::LastHad Holdups::Note(DataSupply data_supply,
                               const v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  const double now = status.seconds();
  if (!last_) last_ = {now, now, now, status.steps()};
  for (const auto* workers : {&status.workers(), &status.absent_workers()}) {
    for (const v1::WorkerStatus& worker : *workers) {
      double& last =
          worker.role() == v1::ROLE_ACTOR ? last_->actor : last_->evaluator;
      last = std::max(last, now - worker.silent_seconds());
    }
  }
  if (data_supply != DataSupply::kShort || status.paused() ||
      status.steps() != last_->steps) {
    last_->data = now;
    last_->steps = status.steps();
  }
  return *last_;
}

void Holdups::Describe(const v1::Config& config, DataSupply data_supply,
                       v1::RunStatus& status) {
  const LastHad last = Note(data_supply, status);
  const double now = status.seconds();
  const auto add = [&](v1::Stall::Cause cause, double since,
                       const std::string& explanation) {
    v1::Stall& holdup = *status.add_holdups();
    holdup.set_cause(cause);
    holdup.set_seconds(now - since);
    holdup.set_explanation(explanation);
  };
  if (now - last.actor > WorkerRegistry::kPatienceSeconds &&
      data_supply != DataSupply::kUnneeded) {
    add(v1::Stall::NO_ACTORS, last.actor,
        "no games are played; start one with `spar actor`");
  } else if (now - last.data > kDataPatienceSeconds) {
    add(v1::Stall::WAITING_FOR_DATA, last.data, LackOfData(config, status));
  }
  if (now - last.evaluator > WorkerRegistry::kPatienceSeconds &&
      config.gate().rule() != v1::GateConfig::OFF) {
    add(v1::Stall::NO_EVALUATOR, last.evaluator,
        "no network can become the best; start one with `spar evaluator`");
  }
}

}  // namespace spar::learner
