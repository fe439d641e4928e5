#ifndef SPAR_CLI_COMPARE_RUNS_H_
#define SPAR_CLI_COMPARE_RUNS_H_

#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "base/files.h"
#include "cli/flags/network_flags.h"
#include "experiments/matchmaker.h"

namespace spar::cli {

// The options that `compare` and `sweep` share.
struct CompareFlags {
  int games = experiments::PlayOptions().games;
  int visits = experiments::PlayOptions().visits;
  std::string by = "flops";
  std::vector<std::string> anchors;
  std::string results;
  std::string plot;
  bool json = false;
};

void AddCompareFlags(CLI::App& command, CompareFlags& flags);

// Refuses at once what CompareRuns would only after a sweep's training.
absl::Status CheckCompareFlags(const CompareFlags& flags,
                               const std::string& game,
                               const NetworkFlags& network);

// Plays the games that are missing, prints the result and draws it. Each path
// is a run, or a folder of runs.
absl::Status CompareRuns(std::span<const Path> paths, const CompareFlags& flags,
                         const NetworkFlags& network,
                         const std::stop_token& stop);

}  // namespace spar::cli

#endif  // SPAR_CLI_COMPARE_RUNS_H_
