#ifndef SPAR_CLI_FLAGS_LEARNER_FLAGS_H_
#define SPAR_CLI_FLAGS_LEARNER_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "cli/flags/network_flags.h"
#include "learner/options.h"

namespace spar::cli {

// The options that `train`, `learner` and `sweep` share.
struct LearnerFlags {
  learner::LearnerOptions options;
  NetworkFlags network;
  std::string dir;
  std::string credentials;
  std::string health;
  std::string metrics;
  std::optional<std::string> from;
  std::vector<std::string> games_from;
  std::optional<std::string> fork;
  std::optional<double> minutes;
};

void AddLearnerFlags(CLI::App& command, LearnerFlags& flags);

// Complete but for `notify`, and with all the threads for training.
absl::StatusOr<learner::LearnerOptions> LearnerOptionsOf(
    const LearnerFlags& flags);

// Adds what becomes of the run, if the status is a failure of the GPU.
absl::Status ExplainGpuFailure(absl::Status status);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_LEARNER_FLAGS_H_
