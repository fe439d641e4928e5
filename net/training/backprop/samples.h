#ifndef SPAR_NET_TRAINING_BACKPROP_SAMPLES_H_
#define SPAR_NET_TRAINING_BACKPROP_SAMPLES_H_

#include <span>

#include "absl/status/status.h"
#include "base/encoding.h"
#include "net/training/trainer.h"

namespace spar::net {

// A view of some positions of a TrainingBatch. Absent targets are empty.
struct Samples {
  Samples Slice(int begin, int end) const;

  int count = 0;
  std::span<const PointBits> points;
  std::span<const float> globals;
  std::span<const float> policy;
  std::span<const float> reply;
  std::span<const float> outcomes;
  std::span<const float> score;
  std::span<const float> ownership;
};

// Refuses a batch that is empty, or that lacks an input or a target. It needs
// no target that the encoding lacks, and no reply if that has no weight.
absl::Status CheckBatch(const TrainingBatch& batch, const Encoding& encoding,
                        const Losses& weights);

// The sum of the losses, each times its weight.
float TotalLoss(const Losses& losses, const Losses& weights);

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_BACKPROP_SAMPLES_H_
