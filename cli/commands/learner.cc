#include "learner/learner.h"

#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/task_group.h"
#include "cli/busy_work.h"
#include "cli/flags/learner_flags.h"
#include "cli/flags/role_flags.h"
#include "cli/other_gpus.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "learner/monitoring/monitor.h"

namespace spar::cli::learner_command {
namespace {

absl::Status Run(const LearnerFlags& flags, const std::stop_token& stop) {
  LivePanel panel;
  SPAR_ASSIGN_OR_RETURN(learner::LearnerOptions options,
                        LearnerOptionsOf(flags));
  options.notify = [&panel](std::string_view line) { panel.Log(line); };
  SPAR_ASSIGN_OR_RETURN(const auto health, AnswerProbes(flags.health));
  const auto start = [&] { return learner::Learner::Start(options, stop); };
  SPAR_ASSIGN_OR_RETURN(const auto learner,
                        AbandonOnStop(stop, EXIT_SUCCESS, start));
  if (health != nullptr) health->SetReady();
  panel.Log(absl::StrCat("listening on ", learner->address()));
  SPAR_ASSIGN_OR_RETURN(
      const auto monitor,
      learner::Monitor::Start(
          {.metrics = flags.metrics,
           .threads = flags.network.threads,
           .log = options.notify,
           .learner = [&learner] { return learner->Describe(); },
           .run_dir = options.dir}));

  CoreBudget budget(flags.network.threads);
  std::stop_source done;
  const std::stop_callback forward(stop, [&done] { done.request_stop(); });
  const Task learn = [&](const std::stop_token& halt) {
    SPAR_RETURN_IF_ERROR(learner->Train(budget, halt));
    SPAR_RETURN_IF_ERROR(learner->GateFinalWeights(halt));
    done.request_stop();
    return absl::OkStatus();
  };
  const Task show = [&](const std::stop_token& halt) {
    return FollowRun(*learner, panel, halt);
  };
  std::vector<Task> tasks = {learn, show};
  SPAR_ASSIGN_OR_RETURN(const auto gpus, OtherGpus(options.resources.device));
  for (const std::string& gpu : gpus)
    tasks.push_back(
        TrainerOn(gpu, *learner, flags.credentials, options.notify));
  SPAR_RETURN_IF_ERROR(ExplainGpuFailure(RunTogether(tasks, done.get_token())));
  if (stop.stop_requested()) learner->AwaitLastGames(/*own_actors=*/0);
  std::cout << FormatResult(learner->Describe());
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<LearnerFlags>();
  AddLearnerFlags(command, *flags);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kLearner("learner",
                          "Keep a run and train it, for workers to join",
                          Define);

}  // namespace
}  // namespace spar::cli::learner_command
