#ifndef SPAR_NET_BACKENDS_TORCH_TORCH_NETWORK_H_
#define SPAR_NET_BACKENDS_TORCH_TORCH_NETWORK_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backends/backend.h"
#include "net/backends/torch/devices.h"
#include "net/model/model.h"

namespace spar::net {

// Runs a model with LibTorch, on a board that may differ in size from the
// model's own. `device` is "cpu", "cuda" or "cuda:N", and `precision` is
// "float32", "bfloat16" or "float16". Plain execution on the CPU in float32 is
// the reference for every other backend.
//
// With recorded execution, networks that differ in their weights alone share
// their lanes and graphs for as long as any of them is left.
absl::StatusOr<std::shared_ptr<const Network>> MakeTorchNetwork(
    const Model& model, const Encoding& board, std::string_view device,
    std::string_view precision, Execution execution = Execution::kByDevice);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_TORCH_NETWORK_H_
