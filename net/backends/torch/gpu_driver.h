#ifndef SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
#define SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_

#include <c10/core/Device.h>
#include <c10/util/intrusive_ptr.h>

#include <cstdint>
#include <memory>

#include "net/backends/gpu.h"
#include "net/backends/torch/stream.h"
#include "net/training/process_group.h"

namespace c10d {
class Backend;
class Store;
}  // namespace c10d

// All that Spar asks of CUDA itself. A program links one driver from
// net/backends/cuda/, or the tests' simulated one. Like LibTorch, these throw
// their errors.
namespace spar::net::gpu_driver {

int Count();
Gpu Describe(int index);
int64_t BytesInUse(int index);

// Where the GPU's tensors go.
at::Device TensorDevice(int index);
std::unique_ptr<Stream> NewStream(int index, Stream::Priority priority);

// Null in a build without NCCL, where Gloo carries the GPU's tensors instead.
std::shared_ptr<c10d::Backend> NewNccl(
    int index, const c10::intrusive_ptr<c10d::Store>& store,
    const GroupOptions& group);

}  // namespace spar::net::gpu_driver

#endif  // SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
