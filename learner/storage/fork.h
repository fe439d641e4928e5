#ifndef SPAR_LEARNER_STORAGE_FORK_H_
#define SPAR_LEARNER_STORAGE_FORK_H_

#include "absl/status/statusor.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"
#include "proto/config.pb.h"
#include "proto/storage.pb.h"

// A new run that starts where another stands. That one is only read, and its
// learner may be running.

namespace spar::learner {

// The parent's checkpoint, without what is left of its limit.
absl::StatusOr<v1::Checkpoint> ForkPoint(const RunFolder& parent);

// Where a fork's first network stands. The games that it has not been trained
// on yet are the fork's to use, and their flops are not behind it.
absl::StatusOr<RunCounters> CountersAtFork(const RunFolder& run,
                                           const v1::Checkpoint& point);

// Copies as much of the parent's game log as the replay window needs.
absl::Status CopyWindow(const RunFolder& parent, const RunFolder& fork,
                        const v1::WindowConfig& window);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_FORK_H_
