#ifndef SPAR_NET_BACKENDS_GPU_H_
#define SPAR_NET_BACKENDS_GPU_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace spar::net {

struct Gpu {
  int index = 0;
  std::string name;  // Such as "NVIDIA H100 80GB HBM3".
  bool has_bfloat16 = false;
  int64_t memory_bytes = 0;
  std::string id = {};  // Tells it from any other, in any process.

  std::string device() const { return "cuda:" + std::to_string(index); }
};

// Which of so many GPUs "auto", "cpu", "cuda" or "cuda:N" stands for, or none
// for the CPU. One that is named and is not there is an error.
absl::StatusOr<std::optional<int>> GpuIndexOf(std::string_view device,
                                              int gpus);

// Says that a GPU is out of memory or lost. Nothing may carry on past that.
absl::Status GpuFailure(std::string_view message);
bool IsGpuFailure(const absl::Status& status);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_GPU_H_
