#ifndef SPAR_LEARNER_TRAINING_MEMORY_CHECK_H_
#define SPAR_LEARNER_TRAINING_MEMORY_CHECK_H_

#include "absl/status/status.h"
#include "learner/options.h"
#include "net/model/architecture.h"
#include "proto/config.pb.h"

namespace spar::learner {

// An invalid argument if training this network by this config would take more
// than the host's memory, the GPU's, or a checkpoint holds. It goes by an
// estimate, which leaves out the replay window.
absl::Status CheckNetworkFits(const v1::Config& config,
                              const net::Architecture& architecture,
                              const TrainingResources& resources);

// The same for each stage of the config. A later stage that the game has built
// in is let pass: the user did not ask for it, and a run can do without it.
absl::Status CheckStagesFit(const v1::Config& config,
                            const TrainingResources& resources);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_MEMORY_CHECK_H_
