#include "evaluator/evaluator.h"

#include <memory>

#include "cli/network_flags.h"
#include "cli/subcommand.h"

namespace spar::evaluator_command {
namespace {

Action Define(CLI::App& command) {
  auto options = std::make_shared<EvaluatorOptions>();
  auto network = std::make_shared<NetworkFlags>();
  command
      .add_option("--learner", options->learner,
                  "HOST:PORT, or @FILE for a file that holds that")
      ->required();
  AddNetworkFlags(command, *network);

  return [options, network](const std::stop_token& stop) {
    options->backend = network->backend;
    options->threads = network->threads;
    options->log = LogLine;
    CoreBudget budget(network->threads);
    return RunEvaluator(*options, budget, stop);
  };
}

const Subcommand kEvaluator("evaluator",
                            "Play a learner's matches between networks",
                            Define);

}  // namespace
}  // namespace spar::evaluator_command
