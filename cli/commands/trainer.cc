#include "trainer/trainer.h"

#include <memory>
#include <string>

#include "base/status.h"
#include "cli/flags/network_flags.h"
#include "cli/flags/role_flags.h"
#include "cli/flags/worker_flags.h"
#include "cli/subcommand.h"
#include "learner/monitoring/monitor.h"

namespace spar::cli::trainer_command {
namespace {

struct Flags : WorkerFlags {
  int threads = AvailableCores();
  std::string device = "auto";
};

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  trainer::WorkerOptions options;
  options.learner = flags.learner;
  options.device = flags.device;
  options.log = LogLine;
  SPAR_ASSIGN_OR_RETURN(
      options.credentials,
      CredentialsIn(flags.credentials, rpc::Credentials::Holder::kWorker));
  SPAR_ASSIGN_OR_RETURN(const auto health, AnswerProbes(flags.health));
  SPAR_ASSIGN_OR_RETURN(const auto monitor,
                        learner::Monitor::Start({.metrics = flags.metrics,
                                                 .threads = flags.threads,
                                                 .log = LogLine,
                                                 .trainer = options.counts}));
  CoreBudget budget(flags.threads);
  return trainer::RunTrainer(options, budget, stop);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  AddWorkerFlags(command, *flags);
  AddThreadsFlag(command, flags->threads);
  AddDeviceFlag(command, flags->device);
  LimitThreadsToCores(command);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kTrainer("trainer", "Add a process to a learner's training",
                          Define);

}  // namespace
}  // namespace spar::cli::trainer_command
