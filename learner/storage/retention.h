#ifndef SPAR_LEARNER_STORAGE_RETENTION_H_
#define SPAR_LEARNER_STORAGE_RETENTION_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "learner/notify.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"
#include "proto/config.pb.h"

// Deletes what a run's retention limits say. The caller holds the run's lock.
// Nothing is written, so it works on a full disk.

namespace spar::learner {

// Deletes the oldest segments of the game log, which may be in use.
absl::Status PruneGames(const v1::Config& config, const RunFolder& folder,
                        const Notify& notify);

absl::Status PruneModels(const v1::RetentionConfig& retention,
                         const RunFolder& folder,
                         std::span<const Candidate> candidates);

// Does both, and says so if the games have had to stay above their limit.
absl::Status ApplyRetention(const v1::Config& config, const RunFolder& folder,
                            std::span<const Candidate> candidates,
                            const Notify& notify);

// Whether the run needs that network's file under any limit: it is the best,
// the latest or a point of the rating curve.
bool IsIndispensable(int64_t number, int64_t best, int64_t latest);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_RETENTION_H_
