#ifndef SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
#define SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_

#include <c10/core/Device.h>

#include <cstdint>
#include <memory>

#include "net/backends/gpu.h"
#include "net/backends/torch/stream.h"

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

}  // namespace spar::net::gpu_driver

#endif  // SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
