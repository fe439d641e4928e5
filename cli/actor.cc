#include "actor/actor.h"

#include <memory>

#include "cli/network_flags.h"
#include "cli/subcommand.h"
#include "cli/worker_flags.h"

namespace spar::actor_command {
namespace {

Action Define(CLI::App& command) {
  auto options = std::make_shared<ActorOptions>();
  auto network = std::make_shared<NetworkFlags>();
  AddLearnerAddress(command, options->learner);
  command.add_option("--seed", options->seed,
                     "Seeds the games; actors that share one still differ");
  command.add_flag("--log-acknowledgements", options->log_acknowledgements,
                   "Log each time that the learner has stored games");
  AddNetworkFlags(command, *network);

  return [options, network](const std::stop_token& stop) {
    options->backend = network->backend;
    options->log = LogLine;
    CoreBudget budget(network->threads);
    return RunActor(*options, budget, stop);
  };
}

const Subcommand kActor("actor", "Play training games for a learner", Define);

}  // namespace
}  // namespace spar::actor_command
