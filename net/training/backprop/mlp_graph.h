#ifndef SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_
#define SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_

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

  // Fills `gradient` with that of the outcome's loss, times `loss_weight`, and
  // returns the loss itself.
  float Run(const Samples& samples, std::span<const float> weights,
            float loss_weight, std::span<float> gradient);

 private:
  struct Layer {
    Layer(const ParameterLayout& layout, const std::string& name);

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
  void Backward(int count, std::span<float> gradient);

  std::vector<Layer> layers_;
  SparseMatrix sparse_gradient_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_MLP_GRAPH_H_
