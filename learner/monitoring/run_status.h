#ifndef SPAR_LEARNER_MONITORING_RUN_STATUS_H_
#define SPAR_LEARNER_MONITORING_RUN_STATUS_H_

#include <span>

#include "absl/status/statusor.h"
#include "learner/ratings/run_ratings.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/game_log.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"
#include "proto/storage.pb.h"

// Fills in a RunStatus. Candidates are in order of number from 0.

namespace spar::learner {

// Fills in the status's candidates, promotions, best and history.
void DescribeCandidates(std::span<const Candidate> candidates,
                        const RunFolder& folder, v1::RunStatus& status);

// Adds the ratings to that: of the best, the history, the curve and the
// config's anchors.
void DescribeRatings(const RunRatings& ratings, const v1::RatingConfig& config,
                     v1::RunStatus& status);

// Fills in the status's counts of games and of training. It needs the lineage.
void DescribeProgress(const GameTotals& totals,
                      const v1::TrainingProgress& progress,
                      v1::RunStatus& status);

// Where a run stands by its files alone: training is as of the last checkpoint.
// A learner may be running. A checkpoint that cannot be read is told to
// `notify`, and the last candidate's steps stand in for it.
absl::StatusOr<v1::RunStatus> ReadRunStatus(
    const RunFolder& folder, const Notify& notify = [](std::string_view) {});

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_RUN_STATUS_H_
