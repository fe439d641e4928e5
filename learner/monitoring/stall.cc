#include "learner/monitoring/stall.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "learner/gating/gate_rule.h"
#include "learner/service/worker_registry.h"

namespace spar::learner {
namespace {

// Losses drift as the games change, but not by this factor.
constexpr double kDivergence = 1.5;
// In fewer seconds, a healthy run may finish no game or take no step.
constexpr double kLeastLookBack = 10;
// A learner that is ahead of its actors waits often, but not for this long.
constexpr double kDataTimeoutSeconds = 30;

v1::Stall StallOf(v1::Stall::Cause cause, std::string explanation) {
  v1::Stall stall;
  stall.set_cause(cause);
  stall.set_explanation(std::move(explanation));
  return stall;
}

double MainLoss(const v1::RunStatus& status) {
  return status.losses().policy() + status.losses().value();
}

// From the run at its last promotion, a little while ago, and now.
std::optional<v1::Stall> FaultInTraining(const v1::RunStatus& promotion,
                                         const v1::RunStatus& recent,
                                         const v1::RunStatus& now) {
  if (now.games() == recent.games() && !now.borrowing()) {
    return StallOf(v1::Stall::NO_GAMES,
                   "no games are arriving; check that an actor is running and "
                   "that its games are not rejected");
  }
  if (now.steps() == recent.steps()) {
    return StallOf(v1::Stall::TRAINING_STALLED,
                   "games arrive but training takes no steps; check "
                   "window.min_positions and training.reuse");
  }
  if (now.learning_rate() == 0) {
    return StallOf(v1::Stall::TRAINING_STALLED, "the learning rate is 0");
  }
  if (promotion.steps() > 0 &&
      MainLoss(now) > kDivergence * MainLoss(promotion)) {
    return StallOf(
        v1::Stall::TRAINING_DIVERGED,
        absl::StrFormat("training has diverged: the policy and value losses "
                        "rose from %.2f to %.2f; lower training.learning_rate",
                        MainLoss(promotion), MainLoss(now)));
  }
  return std::nullopt;
}

// The last candidate may be too new to have games, but not the last two.
bool AreUnattended(std::span<const Candidate> waiting) {
  return !waiting.empty() &&
         std::ranges::all_of(waiting.last(std::min<size_t>(waiting.size(), 2)),
                             [](const Candidate& candidate) {
                               return rating::Total(candidate.pairs) == 0;
                             });
}

// Together, the candidates that all played the best say more than each alone.
v1::Stall CauseInMatches(const v1::GateConfig& gate,
                         std::span<const Candidate> waiting) {
  rating::PointSums lead;
  for (const Candidate& candidate : waiting) lead += candidate.lead();
  const rating::EloEstimate pooled = rating::EstimateElo(lead);
  const std::string evidence =
      lead.pairs == 0
          ? "none since"
          : absl::StrFormat("%+.0f ± %.0f Elo against the best, in %d games",
                            pooled.elo, pooled.elo_error95, 2 * lead.pairs);
  if (lead.pairs > 1 && pooled.elo_interval95.high < 0) {
    return StallOf(
        v1::Stall::WEAKER_CANDIDATES,
        absl::StrFormat("the candidates are weaker (%s); try a lower "
                        "training.learning_rate or a larger window",
                        evidence));
  }
  if (gate.rule() == v1::GateConfig::BETTER && lead.pairs > 1 &&
      pooled.elo_interval95.high < TermsOfMatch(gate).elo1()) {
    return StallOf(
        v1::Stall::EQUAL_CANDIDATES,
        absl::StrFormat("the candidates are about as strong as the best (%s); "
                        "gate.rule=not_worse would promote them",
                        evidence));
  }
  return StallOf(v1::Stall::TOO_FEW_GAMES,
                 absl::StrFormat("the gate has too few games to decide (%s); "
                                 "raise gate.compute_share or gate.max_pairs",
                                 evidence));
}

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

absl::Status DescribeStall(const v1::GateConfig& gate,
                           std::span<const Candidate> candidates,
                           std::optional<bool> has_evaluator,
                           RunDatabase& database, v1::RunStatus& status) {
  const Candidate& best = candidates[BestNumber(candidates)];
  const double now = status.seconds();
  const double spell = now - best.stored_at.seconds;
  const double timeout =
      std::max<double>(gate.stall_seconds(), 3 * CandidateInterval(gate, now));
  if (spell < timeout) return absl::OkStatus();

  SPAR_ASSIGN_OR_RETURN(const v1::RunStatus promotion,
                        database.MetricsAt(best.stored_at.seconds));
  SPAR_ASSIGN_OR_RETURN(
      const v1::RunStatus recent,
      database.MetricsAt(now - std::max(timeout / 2, kLeastLookBack)));
  std::optional<v1::Stall> stall = FaultInTraining(promotion, recent, status);
  const auto waiting = candidates.subspan(best.number + 1);
  if (!stall && gate.rule() != v1::GateConfig::OFF) {
    if (!has_evaluator.value_or(!AreUnattended(waiting))) {
      stall = StallOf(v1::Stall::NO_EVALUATOR,
                      "no evaluator is playing the gate's matches; start one "
                      "with `spar evaluator`");
    } else if (spell >= now / 5) {
      // Where nothing is broken, an older run is expected to gain more slowly.
      stall = CauseInMatches(gate, waiting);
    }
  }
  if (stall) {
    stall->set_seconds(spell);
    *status.mutable_stall() = *std::move(stall);
  }
  return absl::OkStatus();
}

ShortageDetector::LastHad ShortageDetector::Note(bool may_step,
                                                 const v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  const double now = status.seconds();
  if (!last_) last_ = {now, now, now, status.steps()};
  for (const auto* workers : {&status.workers(), &status.absent_workers()}) {
    for (const v1::WorkerStatus& worker : *workers) {
      if (worker.role() == v1::ROLE_TRAINER) continue;
      double& last =
          worker.role() == v1::ROLE_ACTOR ? last_->actor : last_->evaluator;
      last = std::max(last, now - worker.silent_seconds());
    }
  }
  if (status.borrowing()) last_->actor = now;
  if (may_step || status.trained() || status.borrowing() || status.paused() ||
      status.steps() != last_->steps) {
    last_->data = now;
    last_->steps = status.steps();
  }
  return *last_;
}

void ShortageDetector::Describe(const v1::Config& config, bool may_step,
                                v1::RunStatus& status) {
  const LastHad last = Note(may_step, status);
  const double now = status.seconds();
  const auto add = [&](v1::Stall::Cause cause, double since,
                       std::string explanation) {
    v1::Stall& shortage = *status.add_holdups();
    shortage = StallOf(cause, std::move(explanation));
    shortage.set_seconds(now - since);
  };
  if (now - last.actor > WorkerRegistry::kTimeoutSeconds && !status.trained()) {
    add(v1::Stall::NO_ACTORS, last.actor,
        "no games are played; start one with `spar actor`");
  } else if (now - last.data > kDataTimeoutSeconds) {
    add(v1::Stall::WAITING_FOR_DATA, last.data, LackOfData(config, status));
  }
  if (now - last.evaluator > WorkerRegistry::kTimeoutSeconds &&
      config.gate().rule() != v1::GateConfig::OFF) {
    add(v1::Stall::NO_EVALUATOR, last.evaluator,
        "no network can become the best; start one with `spar evaluator`");
  }
}

}  // namespace spar::learner
