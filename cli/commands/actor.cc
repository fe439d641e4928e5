#include "actor/actor.h"

#include <memory>

#include "base/status.h"
#include "cli/flags/network_flags.h"
#include "cli/flags/role_flags.h"
#include "cli/flags/worker_flags.h"
#include "cli/subcommand.h"
#include "learner/monitoring/monitor.h"

namespace spar::cli::actor_command {
namespace {

struct Flags : WorkerFlags {
  actor::ActorOptions options;
  int outbox_megabytes = actor::ActorOptions().outbox_bytes >> 20;
  int64_t grace_seconds = absl::ToInt64Seconds(actor::ActorOptions().grace);
  NetworkFlags network;
};

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  actor::ActorOptions options = flags.options;
  options.learner = flags.learner;
  options.backend = flags.network.backend;
  options.outbox_bytes = int64_t{flags.outbox_megabytes} << 20;
  options.grace = absl::Seconds(flags.grace_seconds);
  options.log = LogLine;
  SPAR_ASSIGN_OR_RETURN(
      options.credentials,
      CredentialsIn(flags.credentials, rpc::Credentials::Holder::kWorker));
  SPAR_ASSIGN_OR_RETURN(const auto health, AnswerProbes(flags.health));
  SPAR_ASSIGN_OR_RETURN(
      const auto monitor,
      learner::Monitor::Start({.metrics = flags.metrics,
                               .threads = flags.network.threads,
                               .log = LogLine,
                               .actor = options.counts}));
  CoreBudget budget(flags.network.threads);
  return actor::RunActor(options, budget, stop);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  AddWorkerFlags(command, *flags);
  command.add_option("--seed", flags->options.seed,
                     "Seeds the games; actors that share one still differ");
  command
      .add_option(
          "--outbox-megabytes", flags->outbox_megabytes,
          "Self-play pauses once this many MiB of games wait for the learner")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  command
      .add_option("--grace-seconds", flags->grace_seconds,
                  "After a stop, how long it tries to hand in its games")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  command.add_flag("--log-acknowledgements",
                   flags->options.log_acknowledgements,
                   "Log each time that the learner has stored games");
  AddNetworkFlags(command, flags->network);
  LimitThreadsToCores(command);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kActor("actor", "Play training games for a learner", Define);

}  // namespace
}  // namespace spar::cli::actor_command
