#ifndef SPAR_NET_BACKENDS_TORCH_FUSED_LAYERS_H_
#define SPAR_NET_BACKENDS_TORCH_FUSED_LAYERS_H_

#include <ATen/core/Tensor.h>

#include <string>

#include "base/encoding.h"
#include "net/backends/torch/runtime.h"
#include "net/model/architecture.h"
#include "net/model/model.h"

namespace spar::net {

// A model's weights on the CPU, as FusedLayers takes them on this board. Those
// that work on maps are of the given type.
TorchTensors FuseWeights(const Model& model, const Encoding& board,
                         at::ScalarType type);

// The network of TorchLayers for inference, in fewer passes over its maps. A
// norm that follows a convolution is folded into it, and the bias and the ReLU
// go with the same kernel. A norm of the trunk cannot be folded, as its ReLU
// comes before the next convolution, so it is a product with a diagonal matrix,
// in which cuBLAS does the same.
class FusedLayers {
 public:
  FusedLayers(const Architecture& architecture, const Encoding& board,
              TorchTensors weights);

  // The number of floats in a position's outputs.
  static int RowSize(const Encoding& board);

  // All three have a row for each position. That of `outputs` gets the policy,
  // outcomes, score and ownership in turn. Nothing here waits for the device.
  void Run(const at::Tensor& points, const at::Tensor& globals,
           const at::Tensor& outputs) const;

 private:
  // Maps go by position, row, column and channel.
  at::Tensor Stem(const at::Tensor& points, const at::Tensor& globals) const;
  void Block(int index, const at::Tensor& x) const;
  at::Tensor Heads(const at::Tensor& x) const;

  at::Tensor Linear(const std::string& name, const at::Tensor& x) const;
  at::Tensor LinearRelu(const std::string& name, const at::Tensor& x) const;
  // LinearRelu at each point.
  at::Tensor Pointwise(const std::string& name, const at::Tensor& x) const;

  Architecture architecture_;
  Encoding board_;
  TorchTensors weights_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_FUSED_LAYERS_H_
