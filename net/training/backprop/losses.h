#ifndef SPAR_NET_TRAINING_BACKPROP_LOSSES_H_
#define SPAR_NET_TRAINING_BACKPROP_LOSSES_H_

#include <span>

// Each returns the loss of one position, and replaces the raw outputs with that
// loss's gradient times `weight`.
namespace spar::net::backprop {

// The target sums to 1, or to 0 where there is none.
float CrossEntropy(std::span<float> logits, std::span<const float> target,
                   float weight);

float Huber(float& score, float target, float weight);

// The mean binary cross-entropy of tanh(raw), on a scale from -1 to 1.
float OwnershipLoss(std::span<float> raw, std::span<const float> target,
                    float weight);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_LOSSES_H_
