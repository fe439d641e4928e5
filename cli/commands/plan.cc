#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/subcommand.h"
#include "configs/role_costs.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/storage/run_folder.h"

namespace spar::cli::plan_command {
namespace {

constexpr int kMostProcesses = 1'000'000;

struct Flags {
  std::string config;
  std::vector<std::string> settings;
  std::string dir;
  configs::Processes processes = {.threads = 4};
  std::optional<int> evaluators;
};

// As a learner would have it.
absl::StatusOr<v1::Config> ConfigOf(const Flags& flags) {
  if (const learner::RunFolder run = {flags.dir};
      !flags.dir.empty() && run.HoldsRun())
    return configs::ResumedConfig(run.config(), flags.config, flags.settings);
  return flags.processes.on_gpu && configs::GpuConfigFor(flags.config)
             ? configs::NewRunConfigForGpu(flags.config, flags.settings)
             : configs::NewRunConfig(flags.config, flags.settings);
}

absl::Status Run(const Flags& flags) {
  const int count = flags.processes.count;
  const int evaluators =
      flags.evaluators.value_or(configs::UsualEvaluators(count));
  if (const int room = std::max(count - 2, 0); evaluators > room) {
    return BadInput("--evaluators is ", evaluators, ", but ", count,
                    " processes have room for ", room);
  }
  SPAR_ASSIGN_OR_RETURN(const v1::Config config, ConfigOf(flags));
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  const configs::RolePlan plan =
      configs::PlanRoles(config, game->encoding(), flags.processes, evaluators);
  std::cout << absl::StrFormat(
      "learner 1\ntrainers %d\nactors %d\nevaluators %d\nsimulations %d\n",
      plan.trainers, plan.actors, plan.evaluators, plan.simulations);
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("CONFIG", flags->config, "As for `train`")
      ->required()
      ->transform(PluginByPath());
  command
      .add_option("--processes", flags->processes.count,
                  "How many there are to share out")
      ->required()
      ->check(CLI::Range(1, kMostProcesses));
  command
      .add_option("--threads", flags->processes.threads, "The cores of each")
      ->check(CLI::Range(1, kMostProcesses))
      ->capture_default_str();
  command.add_flag("--gpu", flags->processes.on_gpu, "Each has a GPU");
  command
      .add_option("--evaluators", flags->evaluators,
                  "How many are evaluators (default: one in twenty)")
      ->check(CLI::Range(0, kMostProcesses));
  command.add_option("--set", flags->settings, "As for `train`")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--dir", flags->dir,
                     "Go by the settings of the run here, if there is one");
  return [flags](const std::stop_token& /*stop*/) { return Run(*flags); };
}

const Subcommand kPlan("plan",
                       "Share a cluster's processes out among the roles",
                       Define);

}  // namespace
}  // namespace spar::cli::plan_command
