#ifndef SPAR_NET_BACKENDS_TORCH_FUSED_NORM_H_
#define SPAR_NET_BACKENDS_TORCH_FUSED_NORM_H_

#include <ATen/core/Tensor.h>

#include <array>

#include "net/backends/gpu.h"
#include "net/backends/torch/gpu_driver.h"

namespace spar::net {

// Batch normalisation and a ReLU for training, by the kernels of
// cuda/kernels/norm.h. Throws its errors.
class FusedNorm {
 public:
  // Not while a graph is recorded.
  explicit FusedNorm(const Gpu& gpu);

  // `x` is of bfloat16, and this must outlive the backward pass. Writes the
  // batch's statistics over `mean` and `variance`.
  at::Tensor Apply(const at::Tensor& x, const at::Tensor& scale,
                   const at::Tensor& bias, const at::Tensor& mean,
                   const at::Tensor& variance) const;

 private:
  struct Function;

  std::array<const gpu_driver::Kernel*, 4> passes_;
  int blocks_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_FUSED_NORM_H_
