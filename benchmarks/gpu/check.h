#ifndef SPAR_BENCHMARKS_GPU_CHECK_H_
#define SPAR_BENCHMARKS_GPU_CHECK_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "net/model/model.h"
#include "net/training/trainer.h"

// The parts of gpu_check, which docs/cluster.md describes. Each prints what it
// finds, and gives an error if that is wrong.
namespace spar::gpu_check {

struct Setup {
  std::string device;
  std::string precision;  // Of inference.
  std::shared_ptr<const Game> game;
  net::Architecture architecture;
  int batch = 0;  // Positions in a training step.
  int games = 0;  // That each thread plays at once.
  int threads = 0;
  double seconds = 0;  // Of each timing.
  int changes = 0;     // Of network.
};

absl::Status CheckAgreement(const Setup& setup);
absl::Status CheckMemory(const Setup& setup);
absl::Status CheckGroup(const Setup& setup);
absl::Status MeasureSpeed(const Setup& setup);

inline constexpr net::StepOptions kStep{.learning_rate = 0.003F,
                                        .average_rate = 1};

// An untrained network of the setup's size.
net::Model StartingModel(const Setup& setup);

// On the setup's device, as Spar runs it on a GPU.
absl::StatusOr<std::shared_ptr<const net::Network>> RecordedNetwork(
    const Setup& setup, const net::Model& model);

// Compares each head with plain float32 on the CPU.
absl::Status CompareOutputs(net::Backend& backend, const net::Model& model,
                            const net::TrainingBatch& positions);

}  // namespace spar::gpu_check

#endif  // SPAR_BENCHMARKS_GPU_CHECK_H_
