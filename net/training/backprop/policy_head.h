#ifndef SPAR_NET_TRAINING_BACKPROP_POLICY_HEAD_H_
#define SPAR_NET_TRAINING_BACKPROP_POLICY_HEAD_H_

#include <span>
#include <string>

#include "base/encoding.h"
#include "net/training/backprop/act.h"
#include "net/training/backprop/pooled_bias.h"
#include "net/training/backprop/samples.h"
#include "net/training/backprop/weights.h"

namespace spar::backprop {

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

}  // namespace spar::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_POLICY_HEAD_H_
