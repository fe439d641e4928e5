#ifndef SPAR_CLI_FLAGS_WORKER_FLAGS_H_
#define SPAR_CLI_FLAGS_WORKER_FLAGS_H_

#include <memory>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "evaluator/anchors.h"
#include "net/backends/select/load_network.h"

namespace spar::cli {

// The options that `actor`, `trainer` and `evaluator` share.
struct WorkerFlags {
  std::string learner;
  std::string credentials;
  std::string health;
  std::string metrics;
};

void AddWorkerFlags(CLI::App& command, WorkerFlags& flags);

// Adds --anchor, for the subcommands that have an evaluator.
void AddAnchorFlag(CLI::App& command, std::vector<std::string>& arguments);

// For a PLAYER argument.
absl::StatusOr<evaluator::Anchor> MakeAnchor(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const net::BackendOptions& backend);

// Each argument is NAME=PLAYER, or a name that is a PLAYER too, as gnubg is.
absl::StatusOr<evaluator::OwnAnchors> ParseAnchors(
    const std::vector<std::string>& arguments,
    const net::BackendOptions& backend);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_WORKER_FLAGS_H_
