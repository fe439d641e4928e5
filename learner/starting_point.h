#ifndef SPAR_LEARNER_STARTING_POINT_H_
#define SPAR_LEARNER_STARTING_POINT_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/candidate.h"
#include "learner/options.h"
#include "learner/run_folder.h"
#include "proto/storage.pb.h"

namespace spar {

// None if the folder has no ledger yet.
absl::StatusOr<std::vector<Candidate>> StoredCandidates(
    const RunFolder& folder);

// The run's checkpoint or, failing that, its last stored network.
absl::StatusOr<v1::Checkpoint> LastSavedPoint(const RunFolder& folder,
                                              const v1::Config& config,
                                              const Candidate& last);

// What training goes on from: that or, in a new run, options.from or random
// weights.
absl::StatusOr<v1::Checkpoint> FindStartingPoint(const LearnerOptions& options,
                                                 const v1::Config& config,
                                                 const Game& game,
                                                 uint64_t seed);

}  // namespace spar

#endif  // SPAR_LEARNER_STARTING_POINT_H_
