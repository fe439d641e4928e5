#include "net/training/backprop/policy_head.h"

#include "net/training/backprop/losses.h"

namespace spar::backprop {
namespace {

Maps Half(const Maps& maps, int index) {
  return maps.Channels(index * maps.channels() / 2, maps.channels() / 2);
}

}  // namespace

PolicyHead::Output::Output(WeightStore& store, const std::string& name,
                           bool has_extras)
    : points(store.Get(name + ".points")),
      extras(has_extras ? &store.Get(name + ".extras") : nullptr) {}

PolicyHead::PolicyHead(WeightStore& store, const Encoding& encoding, Maps input,
                       Maps gradient)
    : encoding_(encoding),
      act_(store, "policy.act", Half(input, 0), Half(gradient, 0)),
      pooling_(store, "policy", Half(input, 1), Half(gradient, 1), act_),
      policy_(store, "policy", encoding.policy_extras > 0),
      reply_(store, "reply", encoding.policy_extras > 0),
      logits_(1, encoding.policy_size()) {}

void PolicyHead::Train(const Samples& samples, const Losses& weights,
                       Losses& losses) const {
  const float share = 1 / static_cast<float>(samples.count);
  for (int board = 0; board < samples.count; ++board) {
    const Samples sample = samples.Slice(board, board + 1);
    const Matrix features = act_.Activate(board);
    losses.policy +=
        share * TrainOutput(policy_, board, features, sample.policy,
                            share * weights.policy, Write::kReplace);
    if (weights.reply != 0) {
      losses.reply += share * TrainOutput(reply_, board, features, sample.reply,
                                          share * weights.reply, Write::kAdd);
    }
    act_.Gate(board);
  }
  act_.SettleGradient();
  pooling_.Backward();
}

float PolicyHead::TrainOutput(const Output& output, int board,
                              const Matrix& features,
                              std::span<const float> target, float weight,
                              Write write) const {
  const int planes = encoding_.policy_planes;
  const Matrix points{logits_.data, features.rows, planes, planes};
  const Matrix extras =
      logits_.Columns(features.rows * planes, encoding_.policy_extras);
  const Matrix pooled = pooling_.pooled().Rows(board, 1);

  output.points.Forward(features, points);
  if (output.extras != nullptr) output.extras->Forward(pooled, extras);
  const float loss = CrossEntropy(logits_.Row(0), target, weight);
  output.points.Backward(features, points, act_.gradient()[board], write);
  if (output.extras != nullptr) {
    output.extras->Backward(
        pooled, extras, pooling_.pooled_gradient().Rows(board, 1), Write::kAdd);
  }
  return loss;
}

}  // namespace spar::backprop
