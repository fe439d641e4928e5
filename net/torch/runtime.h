#ifndef SPAR_NET_TORCH_RUNTIME_H_
#define SPAR_NET_TORCH_RUNTIME_H_

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/encoding.h"

namespace spar {

// Reads "auto", "cpu", "cuda" or "cuda:N", and refuses a GPU that is not there.
absl::StatusOr<at::Device> FindTorchDevice(std::string_view name);

// Runs `work`, with LibTorch's CPU operations confined to the calling thread.
// An exception becomes a status.
absl::Status RunTorch(absl::FunctionRef<void()> work);

// A flat tensor that shares the memory of `values`.
inline at::Tensor Borrow(std::span<const float> values) {
  return at::from_blob(const_cast<float*>(values.data()), {std::ssize(values)},
                       at::kFloat);
}
inline at::Tensor Borrow(std::span<const PointBits> points) {
  return at::from_blob(const_cast<PointBits*>(points.data()),
                       {std::ssize(points)}, at::kInt);
}

// The memory of a contiguous float32 tensor on the CPU.
inline std::span<float> ValuesOf(const at::Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

}  // namespace spar

#endif  // SPAR_NET_TORCH_RUNTIME_H_
