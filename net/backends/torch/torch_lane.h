#ifndef SPAR_NET_BACKENDS_TORCH_TORCH_LANE_H_
#define SPAR_NET_BACKENDS_TORCH_TORCH_LANE_H_

#include <memory>

#include "base/encoding.h"
#include "net/backends/torch/batcher.h"
#include "net/backends/torch/runtime.h"
#include "net/model/architecture.h"

namespace spar::net {

// The most positions in one batch, so that its maps are of a bounded size.
int LaneCapacity(const Encoding& board);

// A lane with a stream of its own, and with room for fused weights such as
// these. A batch's weights are copied there if the last batch had others. It is
// padded to one of a few sizes, whose graph is recorded on first use and serves
// all weights. Throws its errors.
std::unique_ptr<Lane> NewTorchLane(const Device& device,
                                   const Architecture& architecture,
                                   const Encoding& board,
                                   const TorchTensors& weights);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_TORCH_LANE_H_
