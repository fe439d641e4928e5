#include "learner/training/schedule.h"

#include <algorithm>
#include <cmath>

#include "configs/run_config.h"
#include "net/model/architecture.h"

namespace spar::learner {
namespace {

double PositionsPerStep(const v1::Config& config) {
  return config.training().batch_size() /
         static_cast<double>(config.training().reuse());
}

double LargestBacklog(const v1::Config& config, int64_t trainable) {
  const v1::WindowConfig& window = config.window();
  return PositionsPerStep(config) +
         std::max(WindowPositions(window, trainable) / 4,
                  window.min_positions());
}

}  // namespace

double FinalGateSeconds(const v1::GateConfig& gate, const RunLimits& limits,
                        double round_seconds) {
  constexpr double kLeastSeconds = 3;
  constexpr double kMargin = 1.5;
  if (std::isinf(limits.seconds)) return gate.final_seconds();
  const double wanted = std::max({gate.final_share() * limits.seconds,
                                  kMargin * round_seconds, kLeastSeconds});
  return std::min({wanted, limits.seconds / 4, double{gate.final_seconds()}});
}

double ClosingMatchSeconds(const v1::Config& config, double seconds) {
  constexpr float kLargestShare = 0.02F;
  const double wanted = std::min<double>(
      std::min(config.rating().compute_share(), kLargestShare) * seconds,
      config.gate().final_seconds());
  return wanted >= 1 && config.rating().max_pairs() > 0 ? wanted : 0;
}

float LearningRate(const v1::TrainingConfig& training,
                   const v1::TrainingProgress& progress, double budget_used,
                   int processes) {
  // The noise of a step falls with the root of its batch. Muon and AdamW scale
  // a step by its noise, where SGD does not. No batch makes any rate safe.
  constexpr double kLargestScale = 4;
  const bool sgd = training.optimizer() == v1::TrainingConfig::SGD;
  double rate = training.learning_rate() *
                std::min(sgd ? processes : std::sqrt(processes), kLargestScale);
  const int64_t step_in_stage = progress.steps() - progress.stage_start() + 1;
  if (step_in_stage < training.warmup_steps()) {
    rate *= static_cast<double>(step_in_stage) / training.warmup_steps();
  }
  if (training.slowdown_steps() > 0) {
    const double age =
        static_cast<double>(AgeOf(progress)) / training.slowdown_steps();
    rate /= std::pow(1 + age, training.slowdown_power());
  }
  const double left = std::max(1 - budget_used, 0.0);
  if (left < training.decay_share()) {
    rate *= std::lerp(training.final_rate(), 1, left / training.decay_share());
  }
  return static_cast<float>(rate);
}

float AverageRate(const v1::TrainingConfig& training, int64_t batches,
                  int processes) {
  const float span =
      std::max(std::clamp<float>(batches / 10.F, 1, training.average_steps()),
               training.average_share() * static_cast<float>(batches));
  return std::min(processes / span, 1.F);
}

float ValueLambda(const v1::TrainingConfig& training, int64_t games) {
  if (training.lambda_half_life() == 0) return training.value_lambda();
  const double halvings =
      static_cast<double>(games) / training.lambda_half_life();
  return std::lerp(training.value_lambda(), 1, std::exp2(-halvings));
}

int64_t WindowPositions(const v1::WindowConfig& window, int64_t trainable) {
  const double base = window.base_positions();
  const double growth =
      (std::pow(std::max(trainable / base, 1.0), window.exponent()) - 1) /
      window.exponent();
  return std::llround(base * (1 + (window.slope() * growth)));
}

std::optional<double> SpentAfterStep(const v1::Config& config, double spent,
                                     int64_t trainable) {
  if (trainable < config.window().min_positions()) return std::nullopt;
  const double after = spent + PositionsPerStep(config);
  if (after > trainable) return std::nullopt;
  return after;
}

double SpentAfterForgoing(const v1::Config& config, double spent,
                          int64_t trainable) {
  return std::max(spent, trainable - LargestBacklog(config, trainable));
}

bool IsFarBehind(const v1::Config& config, double spent, int64_t trainable) {
  return trainable - spent > LargestBacklog(config, trainable) / 2;
}

int StageAt(const v1::Config& config, const Encoding& encoding,
            const GameTotals& totals) {
  const auto is_due = [&](const v1::NetworkStage& stage) {
    if (stage.from_games() > 0) return totals.games >= stage.from_games();
    const double weights =
        net::WeightCount(configs::ArchitectureOf(stage), encoding);
    return totals.trainable_positions >=
           config.training().positions_per_weight() * weights;
  };
  const auto second = config.networks().begin() + 1;
  return static_cast<int>(
      std::find_if_not(second, config.networks().end(), is_due) - second);
}

bool IsTooLateFor(const v1::Config& config, int stage, double budget_used) {
  return stage > 0 && config.networks(stage).from_games() == 0 &&
         budget_used > 0.5;
}

}  // namespace spar::learner
