#include "net/training/backprop/losses.h"

#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"

namespace spar::net::backprop {

float CrossEntropy(std::span<float> logits, std::span<const float> target,
                   float weight) {
  const float top = std::ranges::max(logits);
  float mass = 0;
  float matched = 0;
  float total = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    mass += target[i];
    matched += target[i] * (logits[i] - top);
    logits[i] = std::exp(logits[i] - top);
    total += logits[i];
  }
  const float scale = mass / total;
  for (size_t i = 0; i < logits.size(); ++i)
    logits[i] = weight * ((logits[i] * scale) - target[i]);
  return (mass * std::log(total)) - matched;
}

float ListedCrossEntropy(std::span<float> logits, std::span<const float> target,
                         float weight) {
  absl::InlinedVector<size_t, 64> places;
  absl::InlinedVector<float, 64> listed;
  absl::InlinedVector<float, 64> shares;
  for (size_t i = 0; i < target.size(); ++i) {
    if (target[i] == 0) continue;
    places.push_back(i);
    listed.push_back(logits[i]);
    shares.push_back(target[i]);
  }
  std::ranges::fill(logits, 0.0F);
  if (places.empty()) return 0;
  const float loss = CrossEntropy(listed, shares, weight);
  for (size_t i = 0; i < places.size(); ++i) logits[places[i]] = listed[i];
  return loss;
}

float ScoreLoss(float& score, float target, float weight) {
  const float error = (score - target) / kHuberUnit;
  const float slope = std::clamp(error, -1.0F, 1.0F);
  score = weight * slope * (kScoreLossFactor / kHuberUnit);
  return kScoreLossFactor * slope * (error - (slope / 2));
}

float OwnershipLoss(std::span<float> raw, std::span<const float> target,
                    float weight) {
  const float share = 1 / static_cast<float>(raw.size());
  float linear = 0;
  double product = 1;  // Of at most 361 terms up to 2, to take one logarithm.
  for (size_t i = 0; i < raw.size(); ++i) {
    const float size = std::abs(raw[i]);
    const float odds = std::exp(-2 * size);
    linear += size - (raw[i] * target[i]);
    product *= 1 + odds;
    const float predicted = std::copysign((1 - odds) / (1 + odds), raw[i]);
    raw[i] = weight * share * (predicted - target[i]);
  }
  return share * (linear + static_cast<float>(std::log(product)));
}

}  // namespace spar::net::backprop
