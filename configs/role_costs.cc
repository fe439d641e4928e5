#include "configs/role_costs.h"

#include <algorithm>
#include <cmath>

#include "net/model/architecture.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::configs {
namespace {

// The time of a training sample, in evaluations of self-play.
constexpr double kSampleOnCpu = 4.4;
constexpr double kSampleOfNnue =
    1.3;  // In visits, each of several evaluations.
constexpr double kSampleOnGpu = net::kEvaluationsPerSample;

}  // namespace

int64_t SelfPlayBytes(const v1::SelfPlayConfig& play, const Encoding& encoding,
                      int simulations) {
  constexpr int kEdgeBytes = 16;
  return int64_t{play.parallel_games()} * (simulations + 1) *
         encoding.points() * kEdgeBytes;
}

int MostSimulations(const v1::SelfPlayConfig& play, const Encoding& encoding) {
  constexpr double kMostBytes = 256 << 20;
  constexpr double kMostInAnyConfig = 10000;
  const double most = std::min(
      {double{play.max_deepening()} * play.simulations(), kMostInAnyConfig,
       kMostBytes / std::max<double>(SelfPlayBytes(play, encoding, 0), 1)});
  return std::max(static_cast<int>(most), play.simulations());
}

double SelfPlayEvaluations(const v1::SelfPlayConfig& play,
                           const Encoding& encoding, double simulations) {
  // Without a policy, each evaluation of a position is one of every move.
  constexpr double kUsualMoves = 20;
  const double cheap_moves = play.cheap_share() / (1 - play.cheap_share());
  return (encoding.policy_size() > 0 ? 1 : kUsualMoves) *
         (simulations + 1 + (cheap_moves * (play.cheap_simulations() + 1)));
}

int UsualEvaluators(int processes) {
  return processes < 3 ? 0 : (processes + 19) / 20;
}

RolePlan PlanRoles(const v1::Config& config, const Encoding& encoding,
                   const Processes& processes, int evaluators) {
  const v1::SelfPlayConfig& play = config.self_play();
  const int batch = config.training().batch_size();
  const bool nnue = config.networks(0).nnue();
  const bool on_gpu = processes.on_gpu && !nnue;
  // The time of one process for each trainable position.
  const auto acting = [&](int simulations) {
    return SelfPlayEvaluations(play, encoding, simulations) /
           (on_gpu ? 1 : processes.threads);
  };
  const double training =
      config.training().reuse() *
      (on_gpu ? kSampleOnGpu
              : (nnue ? kSampleOfNnue : kSampleOnCpu) /
                    net::ShardCount(batch, processes.threads));

  const int shared = processes.count - evaluators;
  const double share = training / (training + acting(play.simulations()));
  const int most = std::max(std::min(kLargestBatch / batch, shared - 1), 1);
  const int learning = std::clamp<int>(std::lround(share * shared), 1, most);
  RolePlan plan = {.trainers = learning - 1,
                   .actors = shared - learning,
                   .evaluators = evaluators,
                   .simulations = play.simulations()};
  while (plan.simulations < MostSimulations(play, encoding) &&
         plan.actors / acting(plan.simulations + 1) >=
             kSupplyKept * learning / training)
    ++plan.simulations;
  return plan;
}

}  // namespace spar::configs
