#ifndef SPAR_NET_TORCH_TORCH_LANE_H_
#define SPAR_NET_TORCH_TORCH_LANE_H_

#include <memory>

#include "net/torch/batcher.h"
#include "net/torch/layers.h"

namespace spar {

// A lane on the layers' device. On a GPU its room is pinned, and each batch is
// padded to one of a few sizes, for which a CUDA graph is recorded on first
// use.
std::unique_ptr<Lane> NewTorchLane(std::shared_ptr<const TorchLayers> layers);

}  // namespace spar

#endif  // SPAR_NET_TORCH_TORCH_LANE_H_
