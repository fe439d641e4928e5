#ifndef SPAR_NET_TRAINING_TORCH_OPTIMIZER_H_
#define SPAR_NET_TRAINING_TORCH_OPTIMIZER_H_

#include <ATen/core/Tensor.h>

#include <array>
#include <cstdint>
#include <vector>

#include "net/training/backprop/parameters.h"
#include "net/training/trainer.h"

namespace spar::net {

// All that training changes. The vectors follow a ParameterLayout.
struct TrainingState {
  int64_t steps = 0;
  at::Tensor weights;
  at::Tensor average;   // Of the weights.
  at::Tensor momentum;  // The running mean of the gradient,
  at::Tensor squares;   // and of its square, where AdamW needs it.
};

// Muon and AdamW are scaled so that one learning rate suits both. Either rule
// can take up the other's state.
class Optimizer {
 public:
  // What changes from step to step. The device reads them from a vector, so
  // that one graph serves every step. With all at zero, nothing changes.
  enum Rate : uint8_t {
    kDecay,
    kMuonRate,
    kMuonShare,  // Of the gradient, in its running mean.
    kAdamRate,
    kAdamShare,
    kSquaresShare,
    kSquaresScale,  // Makes up for the zeros that their mean starts from.
    kAverageShare,
    kSgdRate,
    kRateCount,
  };
  using Rates = std::array<float, kRateCount>;

  Optimizer(const ParameterLayout& layout, float weight_decay,
            UpdateRule rule = UpdateRule::kMuon);

  // Steps count from 1.
  Rates RatesFor(const StepOptions& options, int64_t step) const;

  // Moves the weights and their average. `gradient` must be finite, and is used
  // up. Nothing here waits for the device.
  void Step(const at::Tensor& gradient, const at::Tensor& rates,
            const TrainingState& state) const;

 private:
  // Neighbouring convolutions of one shape, as matrices of inputs by outputs.
  struct Stack {
    int64_t offset;
    int64_t count;
    int64_t rows;
    int64_t columns;
  };

  void Muon(const at::Tensor& gradient, const at::Tensor& rates,
            const TrainingState& state) const;
  void Adam(const at::Tensor& gradient, const at::Tensor& rates,
            const TrainingState& state) const;
  void Sgd(const at::Tensor& gradient, const at::Tensor& rates,
           const TrainingState& state) const;

  std::vector<Stack> stacks_;
  int64_t muon_end_;
  int64_t decay_end_;
  int64_t adam_end_;
  double weight_decay_;
  UpdateRule rule_;
};

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_OPTIMIZER_H_
