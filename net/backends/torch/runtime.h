#ifndef SPAR_NET_BACKENDS_TORCH_RUNTIME_H_
#define SPAR_NET_BACKENDS_TORCH_RUNTIME_H_

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backends/torch/devices.h"
#include "net/backends/torch/stream.h"
#include "net/model/model.h"

namespace spar::net {

using TorchTensors = std::map<std::string, at::Tensor>;

// The CPU, or one GPU.
struct Device {
  // As FindGpu.
  static absl::StatusOr<Device> Find(std::string_view name);

  std::string name() const { return gpu ? gpu->device() : "cpu"; }
  bool Records(Execution execution) const {
    return execution == Execution::kByDevice
               ? gpu.has_value()
               : execution == Execution::kRecorded;
  }

  // These two throw their errors.
  at::Device tensors() const;
  std::unique_ptr<Stream> NewStream(Stream::Priority priority) const;

  std::optional<Gpu> gpu;
};

// Runs `work`, with LibTorch's CPU operations and its backward passes confined
// to the calling thread. An exception becomes a status, which is a GpuFailure
// if the GPU is out of memory or lost.
absl::Status RunTorch(absl::FunctionRef<void()> work);

// Copies of the model's tensors. Throws its errors.
TorchTensors TensorsOf(const Model& model, at::Device device);

// A flat tensor that shares the memory of `values`.
inline at::Tensor Borrow(std::span<const float> values) {
  return at::from_blob(const_cast<float*>(values.data()), {std::ssize(values)},
                       at::kFloat);
}
inline at::Tensor Borrow(std::span<const PointBits> points) {
  return at::from_blob(const_cast<PointBits*>(points.data()),
                       {std::ssize(points)}, at::kInt);
}

// The memory of a contiguous tensor on the CPU, of float32 or of int32.
inline std::span<float> ValuesOf(const at::Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}
inline std::span<PointBits> PointsOf(const at::Tensor& tensor) {
  return {reinterpret_cast<PointBits*>(tensor.data_ptr<int32_t>()),
          static_cast<size_t>(tensor.numel())};
}

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_RUNTIME_H_
