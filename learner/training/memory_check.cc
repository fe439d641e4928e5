#include "learner/training/memory_check.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/memory.h"
#include "base/status.h"
#include "configs/role_costs.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "net/backends/torch/devices.h"
#include "net/model/architecture.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::learner {
namespace {

constexpr int64_t kProgramBytes = 160 << 20;

// In copies of the weights. The host's peak comes while it writes a checkpoint.
constexpr int kCopiesOnHost = 32;
constexpr int kCopiesInShard = 5;
constexpr int kCopiesOnGpu = 7;
constexpr int kCopiesInCheckpoint = 5;

int64_t HostBytes(const v1::Config& config,
                  const net::Architecture& architecture,
                  const Encoding& encoding, const TrainingResources& resources,
                  bool on_gpu) {
  const int64_t weights = net::WeightBytes(architecture, encoding);
  const int64_t anywhere =
      kProgramBytes + (kCopiesOnHost * weights) +
      (resources.play_threads *
       configs::SelfPlayBytes(config.self_play(), encoding,
                              config.self_play().simulations()));
  if (on_gpu) return anywhere;
  const int batch = config.training().batch_size();
  const int shards = net::ShardCount(batch, resources.threads);
  const int copies =
      (kCopiesInShard * shards) +
      (resources.play_threads > 0 ? net::kWeightCopiesToPlay : 0);
  return anywhere + (copies * weights) +
         (batch * net::ActivationBytes(architecture, encoding));
}

absl::Status CheckMemories(const v1::Config& config,
                           const net::Architecture& architecture,
                           const Encoding& encoding,
                           const TrainingResources& resources,
                           const std::optional<net::Gpu>& gpu) {
  const int batch = config.training().batch_size();
  const std::string what =
      absl::StrCat("training ", architecture.blocks, "x", architecture.channels,
                   " in batches of ", batch);
  SPAR_RETURN_IF_ERROR(HostMemoryLimit().Check(
      what,
      HostBytes(config, architecture, encoding, resources, gpu.has_value())));
  if (!gpu) return absl::OkStatus();
  return MemoryLimit{gpu->memory_bytes, gpu->name + " has"}.Check(
      what, (kCopiesOnGpu * net::WeightBytes(architecture, encoding)) +
                (batch * net::ActivationBytes(architecture, encoding)));
}

bool IsBuiltInStage(const std::string& game,
                    const net::Architecture& architecture) {
  for (const std::string& name : {game, game + "-gpu"}) {
    const absl::StatusOr<v1::Config> config = configs::NewRunConfig(name, {});
    if (config.ok() && std::ranges::count(config->networks(), architecture,
                                          configs::ArchitectureOf) > 0)
      return true;
  }
  return false;
}

}  // namespace

absl::Status CheckNetworkFits(const v1::Config& config,
                              const net::Architecture& architecture,
                              const TrainingResources& resources) {
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  SPAR_ASSIGN_OR_RETURN(const std::optional<net::Gpu> gpu,
                        net::FindGpu(resources.device));
  const absl::Status fit =
      CheckMemories(config, architecture, game->encoding(), resources, gpu);
  if (!fit.ok()) {
    return BadInput(fit.message(),
                    "; take fewer blocks or channels, or lower "
                    "training.batch_size",
                    resources.play_threads > 0
                        ? ", self_play.parallel_games or --threads"
                        : "");
  }
  constexpr int64_t kMostWeightBytes = INT32_MAX / kCopiesInCheckpoint;
  if (const int64_t weights = net::WeightBytes(architecture, game->encoding());
      weights > kMostWeightBytes) {
    return BadInput(
        architecture.blocks, "x", architecture.channels, " has ", weights >> 20,
        " MiB of weights, but a checkpoint has room for ",
        kMostWeightBytes >> 20, " MiB; take fewer blocks or channels");
  }
  return absl::OkStatus();
}

absl::Status CheckStagesFit(const v1::Config& config,
                            const TrainingResources& resources) {
  for (int i = 0; i < config.networks_size(); ++i) {
    const net::Architecture stage = configs::ArchitectureOf(config.networks(i));
    absl::Status fit = CheckNetworkFits(config, stage, resources);
    if (fit.ok() || (i > 0 && IsBuiltInStage(config.game(), stage))) continue;
    if (!absl::IsInvalidArgument(fit)) return fit;
    return BadInput("networks[", i, "]: ", fit.message());
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
