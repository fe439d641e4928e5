#ifndef SPAR_NET_BACKENDS_TORCH_PACKED_TENSORS_H_
#define SPAR_NET_BACKENDS_TORCH_PACKED_TENSORS_H_

#include <ATen/core/Tensor.h>

#include <string>

#include "net/backends/torch/runtime.h"
#include "net/backends/torch/stream.h"

namespace spar::net {

// Contiguous tensors in one block of memory, so that one copy moves them all.
// Each is aligned as a tensor of its own would be. Throws its errors.
class PackedTensors {
 public:
  // Zeros, with the names, shapes and types of `like`.
  PackedTensors(const TorchTensors& like, at::Device device);
  PackedTensors(const TorchTensors& like, Stream& host_memory);

  // Copies of tensors on the CPU, which are on the device when this returns.
  static PackedTensors Upload(const TorchTensors& tensors, at::Device device);

  const TorchTensors& tensors() const { return tensors_; }
  const at::Tensor& operator[](const std::string& name) const {
    return tensors_.at(name);
  }

  // Queues a copy from tensors of the same shapes.
  void CopyFrom(const PackedTensors& other) const {
    bytes_.copy_(other.bytes_, /*non_blocking=*/true);
  }

 private:
  PackedTensors(const TorchTensors& like, at::Tensor bytes);

  at::Tensor bytes_;
  TorchTensors tensors_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_PACKED_TENSORS_H_
