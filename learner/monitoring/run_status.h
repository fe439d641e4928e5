#ifndef SPAR_LEARNER_MONITORING_RUN_STATUS_H_
#define SPAR_LEARNER_MONITORING_RUN_STATUS_H_

#include "absl/status/statusor.h"
#include "learner/storage/game_log.h"
#include "learner/storage/run_folder.h"
#include "proto/storage.pb.h"

namespace spar::learner {

// Fills in the status's counts of games and of training.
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
