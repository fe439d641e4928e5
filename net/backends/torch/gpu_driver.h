#ifndef SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
#define SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_

#include <c10/core/Device.h>

#include <cstdint>
#include <memory>
#include <string_view>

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

class Kernel {
 public:
  virtual ~Kernel() = default;

  // Queues it on the stream whose work this is, with a copy of the arguments.
  virtual void Launch(int blocks, const void* arguments) const = 0;
};

// One of net/backends/cuda/kernels/, by the name of its type. It is compiled
// once, and lasts as long as the process. Not while a graph is recorded.
const Kernel& LoadKernel(int index, std::string_view name, int shared_bytes);

}  // namespace spar::net::gpu_driver

#endif  // SPAR_NET_BACKENDS_TORCH_GPU_DRIVER_H_
