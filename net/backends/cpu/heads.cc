#include "net/backends/cpu/heads.h"

#include <algorithm>

#include "net/backends/cpu/pointwise.h"

namespace spar::net::cpu {

Heads::Heads(const FoldedModel& model)
    : board_(model.board),
      weights_(&model.heads),
      pooled_(size_t{2} * model.layers.back().outputs()) {}

void Heads::Evaluate(const FeatureMap<float>& raw, const Outputs& outputs,
                     size_t index) {
  const auto part = [index](std::span<float> all, size_t size) {
    return all.subspan(index * size, size);
  };
  Policy(raw, part(outputs.policy, board_.policy_size()));

  const FeatureMap<float> value =
      raw.From(2 * weights_->policy_norm.channels());
  Value(value);
  std::copy_n(results_.begin(), board_.outcomes,
              part(outputs.outcomes, board_.outcomes).begin());
  if (board_.has_score && !outputs.score.empty())
    outputs.score[index] = results_.back();
  if (!outputs.ownership.empty()) {
    Project(value, weights_->value_norm, weights_->ownership,
            part(outputs.ownership, board_.points()));
  }
}

void Heads::Policy(const FeatureMap<float>& raw, std::span<float> logits) {
  Pool(raw.From(weights_->policy_norm.channels()), weights_->pool_norm,
       pooled_);
  AddPooledBias(weights_->policy_norm, pooled_, weights_->pool, biased_);
  Project(raw, biased_, weights_->points, logits);

  const std::span<float> extras = logits.last(board_.policy_extras);
  std::ranges::fill(extras, 0);
  AddProduct(pooled_, weights_->extras, extras);
}

void Heads::Value(const FeatureMap<float>& raw) {
  Pool(raw, weights_->value_norm, pooled_);
  hidden_ = weights_->hidden_bias;
  AddProduct(pooled_, weights_->hidden, hidden_);
  for (float& unit : hidden_) unit = std::max(unit, 0.0F);
  results_ = weights_->results_bias;
  AddProduct(hidden_, weights_->results, results_);
}

}  // namespace spar::net::cpu
