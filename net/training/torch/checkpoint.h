#ifndef SPAR_NET_TRAINING_TORCH_CHECKPOINT_H_
#define SPAR_NET_TRAINING_TORCH_CHECKPOINT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "net/training/backprop/parameters.h"
#include "net/training/torch/optimizer.h"

namespace spar::net {

// The format is described in docs/formats.md.
std::string SerializeTrainingState(const TrainingState& state,
                                   const ParameterLayout& layout);

// The vectors are on the CPU. Refuses bytes that are damaged, or that belong to
// another architecture.
absl::StatusOr<TrainingState> ParseTrainingState(std::string_view bytes,
                                                 const ParameterLayout& layout);

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_CHECKPOINT_H_
