#ifndef SPAR_NET_TRAINING_BACKPROP_POOLED_BIAS_H_
#define SPAR_NET_TRAINING_BACKPROP_POOLED_BIAS_H_

#include <string>

#include "net/training/backprop/act.h"
#include "net/training/backprop/matrix.h"
#include "net/training/backprop/parameters.h"

namespace spar::net::backprop {

// The t of net/model/architecture.h.
float SizeTerm(int points);

// Adds gpool(actg(source)) * pool to every point of another act's input, as
// pooling blocks and the policy head do.
class PooledBias {
 public:
  // `prefix` is that of the tensors `actg` and `pool`.
  PooledBias(WeightStore& store, const std::string& prefix, Maps source,
             Maps source_gradient, const Act& target);

  // The source's act. It must observe every board before Forward, and it can
  // propagate after Backward.
  const Act& act() const { return act_; }

  // Leaves the target settled.
  void Forward() const;
  // Propagates every board of the target too.
  void Backward() const;

  // One row for each board. Other layers that read `pooled` add to its gradient
  // between Forward and Backward.
  const Matrix& pooled() const { return pooled_; }
  const Matrix& pooled_gradient() const { return pooled_gradient_; }

 private:
  Act act_;
  const Act& target_;
  const Weights& weights_;
  int channels_;
  float inverse_points_;
  float size_term_;
  Buffer pooled_;
  Buffer pooled_gradient_;
  Buffer biases_;  // And later their gradient.
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_POOLED_BIAS_H_
