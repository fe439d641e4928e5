#ifndef SPAR_TESTS_SUPPORT_SIMULATED_GPU_H_
#define SPAR_TESTS_SUPPORT_SIMULATED_GPU_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>

namespace spar::net {

// A program that links simulated_gpu.cc finds one GPU, or SPAR_SIMULATED_GPUS.
// Each computes on the CPU and is as strict as CUDA:
// - A graph holds LibTorch's operations with their very tensors and numbers,
//   and may neither read a value back nor touch the host's memory.
// - Graphs and copies are put off until somebody waits for them.
// - Norms, convolutions and matrix products fault at a misaligned address.
struct SimulatedGpu {
  // Starts from SPAR_SIMULATED_GPU_PLAYS and SPAR_SIMULATED_GPU_ERROR.
  static SimulatedGpu& Get();

  // Once so many graphs have been played, all work throws `error`.
  std::atomic<int64_t> plays_left = std::numeric_limits<int64_t>::max();
  std::string error;

  bool skips_graphs = false;  // Which makes it very fast, and wrong.
  std::function<void()> on_wait = [] {};

  std::atomic<int> streams = 0;  // That exist, each with its graphs.
};

}  // namespace spar::net

#endif  // SPAR_TESTS_SUPPORT_SIMULATED_GPU_H_
