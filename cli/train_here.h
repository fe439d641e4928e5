#ifndef SPAR_CLI_TRAIN_HERE_H_
#define SPAR_CLI_TRAIN_HERE_H_

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/flags/learner_flags.h"
#include "proto/service.pb.h"

namespace spar::cli {

struct TrainFlags : LearnerFlags {
  std::vector<std::string> anchors;
  std::string http;
};

using ResultSink = std::function<void(const v1::RunStatus&)>;

// Makes or resumes a run with all three roles in this process, and shows its
// progress. Unless that fails, `on_result` gets its last status.
absl::Status TrainHere(const TrainFlags& flags, learner::LearnerOptions options,
                       const ResultSink& on_result,
                       const std::stop_token& stop);

}  // namespace spar::cli

#endif  // SPAR_CLI_TRAIN_HERE_H_
