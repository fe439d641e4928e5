#ifndef SPAR_NET_BACKENDS_TORCH_KERNEL_LANE_H_
#define SPAR_NET_BACKENDS_TORCH_KERNEL_LANE_H_

#include <memory>

#include "base/encoding.h"
#include "net/backends/cuda/kernels/arguments.h"
#include "net/backends/torch/batcher.h"
#include "net/backends/torch/runtime.h"
#include "net/model/model.h"

namespace spar::net {

// A model's weights on the CPU, as the kernel takes them on this board.
TorchTensors KernelWeights(const Model& model, const Encoding& board);

// A lane that evaluates a batch with one launch of cuda/kernels/network.h,
// which reads and writes the host's memory itself. Throws its errors.
std::unique_ptr<Lane> NewKernelLane(const Device& device,
                                    const kernels::NetworkShape& shape,
                                    const Encoding& board);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_KERNEL_LANE_H_
