#include "net/training/backprop/losses.h"

#include <algorithm>
#include <cmath>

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
