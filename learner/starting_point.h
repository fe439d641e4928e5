#ifndef SPAR_LEARNER_STARTING_POINT_H_
#define SPAR_LEARNER_STARTING_POINT_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/options.h"
#include "learner/run_folder.h"
#include "proto/storage.pb.h"

namespace spar {

// What training goes on from: the run's checkpoint or, failing that, its last
// stored network. A new run starts from options.from, or from random weights.
absl::StatusOr<v1::Checkpoint> FindStartingPoint(const LearnerOptions& options,
                                                 const v1::Config& config,
                                                 const Game& game,
                                                 uint64_t seed);

}  // namespace spar

#endif  // SPAR_LEARNER_STARTING_POINT_H_
