#ifndef SPAR_NET_BACKENDS_CPU_WINOGRAD_NETWORK_H_
#define SPAR_NET_BACKENDS_CPU_WINOGRAD_NETWORK_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "net/backends/backend.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// The largest input that each layer was seen to get.
using Peaks = std::vector<float>;

std::shared_ptr<const Network> MakeWinogradFloat32(
    std::shared_ptr<const FoldedModel> model);

std::shared_ptr<const Network> MakeWinogradInt16(
    std::shared_ptr<const FoldedModel> model, const Peaks& peaks);

// Evaluates the positions in float32, and watches the layers meanwhile.
absl::StatusOr<Peaks> Calibrate(const std::shared_ptr<const FoldedModel>& model,
                                const Inputs& inputs, const Outputs& outputs);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_WINOGRAD_NETWORK_H_
