#include "learner/training/balance_meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "configs/role_costs.h"

namespace spar::learner {
namespace {

// Games end in bursts, and a crowd of actors calls only every few seconds.
constexpr double kShortestPeriod = 10;
constexpr double kLongestPeriod = 60;
constexpr int kGamesInPeriod = 100;

// Less than all of an error is corrected at once, as the measure is noisy and
// actors hear of a change late.
constexpr double kCorrection = 0.7;
constexpr double kLargestChange = 4;

}  // namespace

BalanceMeter::BalanceMeter(const v1::Config& config, const Encoding& encoding,
                           bool may_deepen)
    : config_(config),
      encoding_(encoding),
      most_simulations_(
          may_deepen ? configs::MostSimulations(config.self_play(), encoding)
                     : config.self_play().simulations()),
      simulations_(config.self_play().simulations()) {}

void BalanceMeter::Update(const Reading& now) {
  const absl::MutexLock lock(mutex_);
  const double elapsed =
      now.seconds - std::exchange(last_seconds_, now.seconds);
  if (!period_) {
    period_ = {now};
    return;
  }
  period_->disturbed |=
      now.paused || now.training_processes != period_->first.training_processes;
  if (now.paused || now.training_idle) period_->training_idle += elapsed;
  if (now.actors_idle) period_->actors_idle += elapsed;
  if (now.evaluators_idle) period_->evaluators_idle += elapsed;

  const double length = now.seconds - period_->first.seconds;
  const int64_t games = now.games - period_->first.games;
  if (length < (games < kGamesInPeriod ? kLongestPeriod : kShortestPeriod))
    return;
  Close(*period_, now);
  period_ = {now};
}

void BalanceMeter::Close(const Period& period, const Reading& last) {
  const Reading& first = period.first;
  const double seconds = last.seconds - first.seconds;
  const double positions = last.trainable_positions - first.trainable_positions;
  const double samples = last.samples - first.samples;
  balance_.set_reuse(samples / std::max(positions, 1.0));
  balance_.set_actors_idle(period.actors_idle / seconds);
  balance_.set_training_idle(period.training_idle / seconds);
  balance_.set_evaluators_idle(period.evaluators_idle / seconds);
  balance_.set_trainers_awaited(
      (last.seconds_awaiting_trainers - first.seconds_awaiting_trainers) /
      seconds);
  const v1::SelfPlayConfig& play = config_.self_play();
  extra_simulations_ += positions * (simulations_ - play.simulations());

  const double playing = seconds - period.actors_idle;
  const double training = seconds - period.training_idle;
  if (period.disturbed || playing <= 0) return;
  // Training that took no step had too few positions for one.
  const double surplus =
      samples > 0 ? (positions / playing) /
                        (samples / config_.training().reuse() / training)
                  : 0;
  balance_.set_supply(
      surplus * configs::SelfPlayEvaluations(play, encoding_, simulations_) /
      configs::SelfPlayEvaluations(play, encoding_, play.simulations()));
  const double change =
      std::clamp(std::pow(surplus / configs::kSupplyKept, kCorrection),
                 1 / kLargestChange, kLargestChange);
  simulations_ = std::clamp<double>(simulations_ * change, play.simulations(),
                                    most_simulations_);
}

v1::Balance BalanceMeter::balance() const {
  const absl::MutexLock lock(mutex_);
  v1::Balance balance = balance_;
  balance.set_simulations(static_cast<int>(simulations_));
  return balance;
}

double BalanceMeter::extra_simulations() const {
  const absl::MutexLock lock(mutex_);
  return extra_simulations_;
}

int BalanceMeter::simulations() const {
  const absl::MutexLock lock(mutex_);
  return static_cast<int>(simulations_);
}

}  // namespace spar::learner
