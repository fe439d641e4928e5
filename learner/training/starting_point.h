#ifndef SPAR_LEARNER_TRAINING_STARTING_POINT_H_
#define SPAR_LEARNER_TRAINING_STARTING_POINT_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/options.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"
#include "proto/storage.pb.h"

namespace spar::learner {

// The run's checkpoint or, if that is missing or damaged, the last stored
// network that is whole.
absl::StatusOr<v1::Checkpoint> LastSavedPoint(const RunFolder& folder,
                                              const v1::Config& config,
                                              std::span<const Candidate> stored,
                                              const Notify& notify);

// What training goes on from: that or, in a run with no stored network,
// options.fork, options.from or random weights.
absl::StatusOr<v1::Checkpoint> FindStartingPoint(
    const LearnerOptions& options, const v1::Config& config, const Game& game,
    std::span<const Candidate> stored, uint64_t seed);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_STARTING_POINT_H_
