#ifndef SPAR_NET_TRAINING_BACKPROP_HEADS_H_
#define SPAR_NET_TRAINING_BACKPROP_HEADS_H_

#include <array>
#include <span>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "net/training/backprop/act.h"
#include "net/training/backprop/parameters.h"
#include "net/training/backprop/pooled_bias.h"
#include "net/training/backprop/samples.h"

namespace spar::net::backprop {

// The policy and reply heads, after their first convolutions.
class PolicyHead {
 public:
  // The input holds the channels of policy.conv, then those of policy.convg.
  PolicyHead(WeightStore& store, const Encoding& encoding, Maps input,
             Maps gradient);

  // The phases are those of an Act, with the losses in the middle.
  void Observe(int board) const { pooling_.act().Observe(board); }
  void Settle() const { pooling_.Forward(); }
  void Train(const Samples& samples, const Losses& weights,
             Losses& losses) const;
  void Propagate(int board) const { pooling_.act().Propagate(board); }

 private:
  struct Output {
    Output(WeightStore& store, const std::string& name, bool has_extras);

    const Weights& points;
    const Weights* extras;  // May be null.
  };

  float TrainOutput(const Output& output, int board, const Matrix& features,
                    std::span<const float> target, float weight,
                    Write write) const;

  Encoding encoding_;
  Act act_;
  PooledBias pooling_;
  Output policy_;
  Output reply_;
  Buffer logits_;
};

// The outcome, score and ownership heads, after their first convolution.
class ValueHead {
 public:
  ValueHead(WeightStore& store, const Encoding& encoding, Maps input,
            Maps gradient);

  // The phases are those of an Act, with the losses in the middle.
  void Observe(int board) const { act_.Observe(board); }
  void Settle() const { act_.Settle(); }
  void Train(const Samples& samples, const Losses& weights,
             Losses& losses) const;
  void Propagate(int board) const { act_.Propagate(board); }

 private:
  // A dense layer with a bias, with a row of outputs for each board.
  struct Linear {
    Linear(WeightStore& store, const std::vector<std::string>& names,
           int boards);

    void Forward(const Matrix& x) const;
    void Backward(const Matrix& x, const Matrix& y_gradient,
                  const Matrix& x_gradient) const;

    const Weights& weights;
    const Weights& bias;
    Buffer y;
  };

  void Pool() const;
  void TrainResults(const Samples& samples, const Losses& weights,
                    Losses& losses) const;
  void Unpool(int board) const;
  float TrainOwnership(int board, std::span<const float> target,
                       float weight) const;

  Encoding encoding_;
  Act act_;
  std::array<float, 3> pool_factors_;  // From the sum to each part of vpool.
  Linear hidden_;
  Linear results_;            // The outcomes, and then any score.
  const Weights* ownership_;  // May be null.
  Buffer pooled_;
  Buffer pooled_gradient_;
  Buffer hidden_gradient_;
  Buffer owners_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_HEADS_H_
