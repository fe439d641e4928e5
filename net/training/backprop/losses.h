#ifndef SPAR_NET_TRAINING_BACKPROP_LOSSES_H_
#define SPAR_NET_TRAINING_BACKPROP_LOSSES_H_

#include <span>

#include "base/encoding.h"

// Each returns the loss of one position, and replaces the raw outputs with that
// loss's gradient times `weight`.
namespace spar::net::backprop {

// The target sums to 1, or to 0 where there is none.
float CrossEntropy(std::span<float> logits, std::span<const float> target,
                   float weight);

// The same among the entries that the target gives any share. An NNUE's targets
// list every legal move, so it spends no units on learning which those are.
float ListedCrossEntropy(std::span<float> logits, std::span<const float> target,
                         float weight);

// The score's loss is Huber's, on errors in units of two points, times
// kScoreLossFactor. Were it quadratic for longer, the games in which a whole
// side dies would drown out those that teach the network to count.
inline constexpr float kHuberUnit = 2 / kPointsPerScoreUnit;
inline constexpr float kScoreLossFactor = kHuberUnit / 3;
float ScoreLoss(float& score, float target, float weight);

// The mean binary cross-entropy of tanh(raw), on a scale from -1 to 1.
float OwnershipLoss(std::span<float> raw, std::span<const float> target,
                    float weight);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_LOSSES_H_
