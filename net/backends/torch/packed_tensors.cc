#include "net/backends/torch/packed_tensors.h"

#include <ATen/ops/zeros.h>

#include <cstdint>
#include <utility>

namespace spar::net {
namespace {

int64_t PaddedBytes(const at::Tensor& tensor) {
  constexpr int64_t kAlignment = 256;
  const int64_t bytes = tensor.numel() * tensor.element_size();
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

int64_t PackedBytes(const TorchTensors& tensors) {
  int64_t bytes = 0;
  for (const auto& [name, tensor] : tensors) bytes += PaddedBytes(tensor);
  return bytes;
}

}  // namespace

PackedTensors::PackedTensors(const TorchTensors& like, at::Tensor bytes)
    : bytes_(std::move(bytes)) {
  int64_t offset = 0;
  for (const auto& [name, tensor] : like) {
    tensors_[name] = bytes_.slice(0, offset)
                         .view(tensor.scalar_type())
                         .slice(0, 0, tensor.numel())
                         .view(tensor.sizes())
                         .variable_data();  // With its own version counter.
    offset += PaddedBytes(tensor);
  }
}

PackedTensors::PackedTensors(const TorchTensors& like, at::Device device)
    : PackedTensors(like, at::zeros({PackedBytes(like)},
                                    at::dtype(at::kByte).device(device))) {}

PackedTensors::PackedTensors(const TorchTensors& like, Stream& host_memory)
    : PackedTensors(like, host_memory.HostMemory(PackedBytes(like)).zero_()) {}

PackedTensors PackedTensors::Upload(const TorchTensors& tensors,
                                    at::Device device) {
  const PackedTensors host(tensors, at::Device(at::kCPU));
  for (const auto& [name, tensor] : tensors) host[name].copy_(tensor);
  return {tensors, host.bytes_.to(device)};
}

}  // namespace spar::net
