#ifndef SPAR_NET_TRAINING_TORCH_GRADIENT_PASS_H_
#define SPAR_NET_TRAINING_TORCH_GRADIENT_PASS_H_

#include <ATen/core/Tensor.h>

#include <functional>
#include <memory>

#include "net/backends/torch/runtime.h"
#include "net/training/backprop/parameters.h"
#include "net/training/torch/torch_trainer.h"
#include "net/training/trainer.h"

namespace spar::net {

// Runs a batch through a network that normalises by the batch's statistics. The
// batch has a row for each position, under the names of TrainingBatch's fields.
// Vectors follow a ParameterLayout. Like LibTorch, a pass throws its errors.
class GradientPass {
 public:
  // Hears of each residual block, from the last to the first, as soon as the
  // gradient holds that block's convolutions. It may be null.
  using BlockDone = std::function<void(int block)>;

  virtual ~GradientPass() = default;

  // Fills `gradient` with that of the total loss. In the places of the norms'
  // means and variances it writes those of this batch. Returns the losses as a
  // vector. On a GPU, nothing here waits for the device.
  virtual at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                         const at::Tensor& gradient, const BlockDone& done) = 0;

  // As Run, but only the means and variances are worked out, from the inputs.
  virtual void Measure(const TorchTensors& batch, const at::Tensor& weights,
                       const at::Tensor& gradient) = 0;
};

std::unique_ptr<GradientPass> NewGradientPass(const ParameterLayout& layout,
                                              const TrainerOptions& options,
                                              const Device& device,
                                              GradientMethod method);

// On the CPU, in the order of the fields.
at::Tensor VectorOf(const Losses& losses);

// The parts from which NewGradientPass builds.

using PassFactory = std::function<std::unique_ptr<GradientPass>()>;

// LibTorch's autograd, with maps of the given type.
std::unique_ptr<GradientPass> NewAutogradPass(const ParameterLayout& layout,
                                              const Losses& loss_weights,
                                              at::Device device,
                                              at::ScalarType type);

// Splits each batch among up to `threads` passes, each of which normalises its
// own share.
std::unique_ptr<GradientPass> NewShardedPass(const ParameterLayout& layout,
                                             PassFactory factory, int threads);

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_GRADIENT_PASS_H_
