#include "net/training/backprop/pooled_bias.h"

#include <cmath>

#include "net/training/backprop/pointwise.h"

namespace spar::net::backprop {

float SizeTerm(int points) {
  return (std::sqrt(static_cast<float>(points)) - 14) / 10;
}

PooledBias::PooledBias(WeightStore& store, const std::string& prefix,
                       Maps source, Maps source_gradient, const Act& target)
    : act_(store, prefix + ".actg", source, source_gradient),
      target_(target),
      weights_(store.Get(prefix + ".pool")),
      channels_(source.channels()),
      inverse_points_(1 / static_cast<float>(source.points)),
      size_term_(SizeTerm(source.points)),
      pooled_(source.boards(), 3 * channels_),
      pooled_gradient_(source.boards(), 3 * channels_),
      biases_(source.boards(), target.input().channels()) {}

void PooledBias::Forward() const {
  act_.Settle();
  for (int board = 0; board < pooled_.rows; ++board) {
    float* const mean = pooled_[board];
    Loops().pool(act_.Activate(board), mean, mean + (2 * channels_));
    for (int c = 0; c < channels_; ++c) {
      mean[c] *= inverse_points_;
      mean[channels_ + c] = mean[c] * size_term_;
    }
  }
  weights_.Forward(pooled_, biases_);
  for (int board = 0; board < pooled_.rows; ++board) {
    Loops().add(Repeated(biases_[board]), target_.input()[board]);
    target_.Observe(board);
  }
  target_.Settle();
  pooled_gradient_.Clear();
}

void PooledBias::Backward() const {
  for (int board = 0; board < pooled_.rows; ++board)
    Loops().sum(target_.Propagate(board), biases_[board]);
  weights_.Backward(pooled_, biases_, pooled_gradient_, Write::kAdd);
  for (int board = 0; board < pooled_.rows; ++board) {
    float* const gradient = pooled_gradient_[board];
    for (int c = 0; c < channels_; ++c) {
      gradient[c] += gradient[channels_ + c] * size_term_;
      gradient[c] *= inverse_points_;
    }
    Loops().unpool(act_.Activate(board), gradient,
                   pooled_[board] + (2 * channels_), gradient + (2 * channels_),
                   act_.gradient()[board]);
    act_.Gate(board);
  }
  act_.SettleGradient();
}

}  // namespace spar::net::backprop
