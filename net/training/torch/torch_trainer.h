#ifndef SPAR_NET_TRAINING_TORCH_TORCH_TRAINER_H_
#define SPAR_NET_TRAINING_TORCH_TORCH_TRAINER_H_

#include <algorithm>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "net/backends/torch/devices.h"
#include "net/model/model.h"
#include "net/training/trainer.h"

namespace spar::net {

// How a trainer works out its gradients.
enum class GradientMethod : uint8_t {
  kFastest,   // Of those below. A CPU times them on the first batch.
  kFloat32,   // LibTorch's autograd: the reference.
  kBfloat16,  // The same, with the maps in bfloat16.
  kWinograd,  // The float32 kernels of net/training/backprop, on the CPU only.
  kSparse,    // The same for an MLP.
};

// How many of `threads` a batch of so many positions is split among, on a CPU.
// Each shard is normalised by its own statistics, so results depend on it.
inline int ShardCount(int positions, int threads) {
  // Fewer positions would make a shard's statistics too noisy.
  constexpr int kMinShardSize = 32;
  return std::max(std::min(positions / kMinShardSize, threads), 1);
}

absl::StatusOr<std::unique_ptr<Trainer>> MakeTorchTrainer(
    const Model& start, const TrainerOptions& options,
    GradientMethod method = GradientMethod::kFastest,
    Execution execution = Execution::kByDevice);

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_TORCH_TRAINER_H_
