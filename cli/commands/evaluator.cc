#include "evaluator/evaluator.h"

#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "cli/flags/network_flags.h"
#include "cli/flags/role_flags.h"
#include "cli/flags/worker_flags.h"
#include "cli/subcommand.h"
#include "learner/monitoring/monitor.h"

namespace spar::cli::evaluator_command {
namespace {

struct Flags : WorkerFlags {
  std::vector<std::string> anchors;
  double spare_share = 1;
  NetworkFlags network;
};

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  if (const bool is_share = flags.spare_share >= 0 && flags.spare_share <= 1;
      !is_share) {
    return BadInput("--spare-share is ", flags.spare_share,
                    ", but must be from 0 to 1");
  }
  evaluator::EvaluatorOptions options;
  options.learner = flags.learner;
  options.backend = flags.network.backend;
  options.threads = flags.network.threads;
  options.spare_share = flags.spare_share;
  options.log = LogLine;
  SPAR_ASSIGN_OR_RETURN(options.anchors,
                        ParseAnchors(flags.anchors, options.backend));
  SPAR_ASSIGN_OR_RETURN(
      options.credentials,
      CredentialsIn(flags.credentials, rpc::Credentials::Holder::kWorker));
  SPAR_ASSIGN_OR_RETURN(const auto health, AnswerProbes(flags.health));
  SPAR_ASSIGN_OR_RETURN(
      const auto monitor,
      learner::Monitor::Start({.metrics = flags.metrics,
                               .threads = flags.network.threads,
                               .log = LogLine,
                               .evaluator = options.counts}));
  CoreBudget budget(options.threads);
  return evaluator::RunEvaluator(options, budget, stop);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  AddWorkerFlags(command, *flags);
  AddAnchorFlag(command, flags->anchors);
  command.add_option("--spare-share", flags->spare_share,
                     "The share of its time that rating games may take, from "
                     "0 to 1 (default: all that the gate leaves)");
  AddNetworkFlags(command, flags->network);
  LimitThreadsToCores(command);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kEvaluator("evaluator",
                            "Play a learner's gate matches and rating games",
                            Define);

}  // namespace
}  // namespace spar::cli::evaluator_command
