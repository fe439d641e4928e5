#ifndef SPAR_NET_TORCH_OPTIMIZER_H_
#define SPAR_NET_TORCH_OPTIMIZER_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "net/backprop/parameters.h"

namespace spar {

// All that training changes. The vectors follow a ParameterLayout.
struct TrainingState {
  int64_t steps = 0;
  at::Tensor weights;
  at::Tensor average;   // Of the weights.
  at::Tensor momentum;  // The running mean of the gradient,
  at::Tensor squares;   // and of its square, where AdamW needs it.
};

// Muon for the blocks' convolutions and AdamW for the rest, scaled so that one
// learning rate suits both.
class Optimizer {
 public:
  Optimizer(const ParameterLayout& layout, float weight_decay);

  // Moves the weights one step. `gradient` is used up.
  void Step(const at::Tensor& gradient, float learning_rate,
            TrainingState& state) const;

 private:
  // Neighbouring convolutions of one shape, as matrices of inputs by outputs.
  struct Stack {
    int64_t offset;
    int64_t count;
    int64_t rows;
    int64_t columns;
  };

  void Muon(const at::Tensor& gradient, double learning_rate,
            const TrainingState& state) const;
  void Adam(const at::Tensor& gradient, double learning_rate,
            const TrainingState& state) const;

  std::vector<Stack> stacks_;
  int64_t muon_end_;
  int64_t decay_end_;
  int64_t adam_end_;
  double weight_decay_;
};

}  // namespace spar

#endif  // SPAR_NET_TORCH_OPTIMIZER_H_
