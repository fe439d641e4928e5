#ifndef SPAR_NET_TORCH_TORCH_NETWORK_H_
#define SPAR_NET_TORCH_TORCH_NETWORK_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backend.h"
#include "net/model.h"

namespace spar {

enum class Batching : uint8_t {
  kByDevice,  // Shared on a GPU, and separate on the CPU.
  kSeparate,  // Each back end evaluates its own batches, and waits for them.
  kShared,    // A network's back ends merge their batches.
};

// Runs a model with LibTorch, on a board that may differ in size from the
// model's own. `device` is "cpu", "cuda" or "cuda:N", and `precision` is
// "float32", "bfloat16" or "float16". The CPU in float32 is the reference for
// every other back end.
absl::StatusOr<std::shared_ptr<const Network>> MakeTorchNetwork(
    const Model& model, const Encoding& board, std::string_view device,
    std::string_view precision, Batching batching = Batching::kByDevice);

// Whether this build has CUDA, and this machine a GPU for it.
bool CudaAvailable();

}  // namespace spar

#endif  // SPAR_NET_TORCH_TORCH_NETWORK_H_
