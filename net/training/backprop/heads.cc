#include "net/training/backprop/heads.h"

#include <algorithm>

#include "net/training/backprop/losses.h"
#include "net/training/backprop/pointwise.h"

namespace spar::net::backprop {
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

namespace {

std::array<float, 3> PoolFactors(int points) {
  const float mean = 1 / static_cast<float>(points);
  const float t = SizeTerm(points);
  return {mean, mean * t, mean * ((t * t) - 0.1F)};
}

std::vector<std::string> ResultNames(const Encoding& encoding) {
  if (encoding.has_score) return {"value.outcomes", "value.score"};
  return {"value.outcomes"};
}

std::vector<std::string> BiasNames(std::vector<std::string> names) {
  for (std::string& name : names) name += "_bias";
  return names;
}

}  // namespace

ValueHead::Linear::Linear(WeightStore& store,
                          const std::vector<std::string>& names, int boards)
    : weights(store.Join(names)),
      bias(store.Join(BiasNames(names))),
      y(boards, weights.values.columns) {}

void ValueHead::Linear::Forward(const Matrix& x) const {
  for (int row = 0; row < y.rows; ++row) Copy(bias.values, y.Rows(row, 1));
  weights.Forward(x, y, Write::kAdd);
}

void ValueHead::Linear::Backward(const Matrix& x, const Matrix& y_gradient,
                                 const Matrix& x_gradient) const {
  weights.Backward(x, y_gradient, x_gradient);
  for (int row = 0; row < y.rows; ++row) {
    for (int c = 0; c < y.columns; ++c)
      bias.gradient[0][c] += y_gradient[row][c];
  }
}

ValueHead::ValueHead(WeightStore& store, const Encoding& encoding, Maps input,
                     Maps gradient)
    : encoding_(encoding),
      act_(store, "value.act", input, gradient),
      pool_factors_(PoolFactors(input.points)),
      hidden_(store, {"value.hidden"}, input.boards()),
      results_(store, ResultNames(encoding), input.boards()),
      ownership_(encoding.has_ownership ? &store.Get("value.ownership")
                                        : nullptr),
      pooled_(input.boards(), 3 * input.channels()),
      pooled_gradient_(pooled_.rows, pooled_.columns),
      hidden_gradient_(hidden_.y.rows, hidden_.y.columns),
      owners_(input.points, 1) {}

void ValueHead::Train(const Samples& samples, const Losses& weights,
                      Losses& losses) const {
  const std::span hidden(hidden_.y.data, hidden_.y.rows * hidden_.y.stride);
  Pool();
  hidden_.Forward(pooled_);
  for (float& unit : hidden) unit = std::max(unit, 0.0F);
  TrainResults(samples, weights, losses);
  for (size_t i = 0; i < hidden.size(); ++i)
    hidden_gradient_.data[i] *= static_cast<float>(hidden[i] > 0);
  hidden_.Backward(pooled_, hidden_gradient_, pooled_gradient_);

  const float share = 1 / static_cast<float>(samples.count);
  for (int board = 0; board < samples.count; ++board) {
    Unpool(board);
    if (ownership_ != nullptr) {
      losses.ownership +=
          share * TrainOwnership(board,
                                 samples.Slice(board, board + 1).ownership,
                                 share * weights.ownership);
    }
    act_.Gate(board);
  }
  act_.SettleGradient();
}

void ValueHead::Pool() const {
  const int channels = act_.input().channels();
  for (int board = 0; board < pooled_.rows; ++board) {
    float* const pooled = pooled_[board];
    Loops().sum(act_.Activate(board), pooled);
    for (int c = 0; c < channels; ++c) {
      const float sum = pooled[c];
      for (int part = 0; part < 3; ++part)
        pooled[(part * channels) + c] = sum * pool_factors_[part];
    }
  }
}

void ValueHead::TrainResults(const Samples& samples, const Losses& weights,
                             Losses& losses) const {
  const float share = 1 / static_cast<float>(samples.count);
  results_.Forward(hidden_.y);
  for (int board = 0; board < samples.count; ++board) {
    const Samples sample = samples.Slice(board, board + 1);
    const std::span<float> results = results_.y.Row(board);
    losses.value +=
        share * CrossEntropy(results.first(encoding_.outcomes), sample.outcomes,
                             share * weights.value);
    if (encoding_.has_score) {
      losses.score += share * ScoreLoss(results.back(), sample.score[0],
                                        share * weights.score);
    }
  }
  results_.Backward(hidden_.y, results_.y, hidden_gradient_);
}

void ValueHead::Unpool(int board) const {
  const int channels = act_.input().channels();
  float* const pooled = pooled_gradient_[board];
  for (int c = 0; c < channels; ++c) {
    float sum = 0;
    for (int part = 0; part < 3; ++part)
      sum += pooled[(part * channels) + c] * pool_factors_[part];
    pooled[c] = sum;
  }
  Copy({pooled, encoding_.points(), channels, 0}, act_.gradient()[board]);
}

float ValueHead::TrainOwnership(int board, std::span<const float> target,
                                float weight) const {
  const Matrix features = act_.Activate(board);
  ownership_->Forward(features, owners_);
  const float loss =
      OwnershipLoss({owners_.data, target.size()}, target, weight);
  ownership_->Backward(features, owners_, act_.gradient()[board], Write::kAdd);
  return loss;
}

}  // namespace spar::net::backprop
