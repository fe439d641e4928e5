#ifndef SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_
#define SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "net/training/backprop/parameters.h"
#include "net/training/backprop/samples.h"
#include "net/training/backprop/sparse.h"

namespace spar::net::backprop {

// An MLP's forward and backward passes, in float32 on the calling thread.
class MlpGraph {
 public:
  explicit MlpGraph(const ParameterLayout& layout);

  // Fills `gradient` with that of the weighted losses, and returns the losses.
  Losses Run(const Samples& samples, std::span<const float> weights,
             const Losses& loss_weights, std::span<float> gradient);

 private:
  struct Layer {
    Layer(const ParameterLayout& layout, const std::string& name);

    void Load(std::span<const float> weights) const;

    Parameter weight;
    Parameter bias;
    Buffer values;
    Buffer transposed;
    Buffer gradient;
    SparseMatrix input;
    Buffer output;
    Buffer output_gradient;
  };

  // Leaves the logits in the last layer's output.
  void Forward(Matrix inputs, std::span<const float> weights);
  // An NNUE's, forwards and backwards. Returns the sum of its losses.
  double RunPolicy(const Samples& samples, std::span<const float> weights,
                   float loss_weight, std::span<float> gradient);
  void Backward(int count, std::span<float> gradient);

  Encoding encoding_;
  Buffer inputs_;
  std::vector<Layer> layers_;
  // Its gradient is transposed.
  std::optional<Layer> policy_;
  Buffer from_policy_;  // The gradient that it gives the first layer's output.
  SparseMatrix sparse_gradient_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_
