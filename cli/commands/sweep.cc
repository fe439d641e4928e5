#include "experiments/sweep.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/compare_runs.h"
#include "cli/flags/share_flag.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "cli/train_here.h"
#include "learner/resolved_config.h"
#include "learner/storage/checkpoint.h"

namespace spar::cli::sweep_command {
namespace {

using Runs = std::vector<learner::LearnerOptions>;

struct Flags {
  TrainFlags train;
  CompareFlags compare;
  std::vector<std::string> varied;
  int seeds = 3;
  evaluator::Share share;
};

// Whatever is wrong with any of them is found before the first one trains.
absl::StatusOr<Runs> PlanRuns(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(learner::LearnerOptions base,
                        LearnerOptionsOf(flags.train));
  if (flags.train.dir.empty()) base.dir += "-sweep";
  if (learner::RunFolder{base.dir}.HoldsRun())
    return BadInput(base.dir.string(),
                    " is a run; give the sweep another --dir");
  SPAR_RETURN_IF_ERROR(CheckOutputPath(base.dir));
  SPAR_ASSIGN_OR_RETURN(
      Runs runs, experiments::PlanSweep(base, flags.varied, flags.seeds));
  for (const auto& run : runs)
    SPAR_RETURN_IF_ERROR(experiments::CheckSweepRun(run));
  SPAR_ASSIGN_OR_RETURN(const auto first,
                        learner::ResolvedConfig::ForNewRun(runs[0]));
  // The plot may be meant for it.
  std::error_code ignored;
  std::filesystem::create_directories(base.dir, ignored);
  SPAR_RETURN_IF_ERROR(CheckCompareFlags(flags.compare, first.config().game(),
                                         flags.train.network));
  return runs;
}

bool IsFinished(const learner::LearnerOptions& run) {
  return learner::IsFinished({run.dir});
}

// In which the runs are all equally long.
std::string UnitOf(const learner::RunLimits& limits) {
  if (std::isfinite(limits.flops)) return "flops";
  if (std::isfinite(limits.seconds)) return "seconds";
  return limits.games != learner::RunLimits::kNone ? "games" : "steps";
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const Runs runs, PlanRuns(flags));
  const auto report = [](const v1::RunStatus& status) {
    LogLine(FormatResult(status));
  };
  for (int i = 0; i < std::ssize(runs) && !stop.stop_requested(); ++i) {
    if (!flags.share.Has(i) || IsFinished(runs[i])) continue;
    LogLine(absl::StrCat("run ", i + 1, " of ", runs.size()));
    SPAR_RETURN_IF_ERROR(TrainHere(flags.train, runs[i], report, stop));
  }
  if (stop.stop_requested()) {
    LogLine("stopped; the same command resumes the sweep");
    return absl::OkStatus();
  }
  if (!std::ranges::all_of(runs, IsFinished)) {
    LogLine("this share is trained; the last to end compares the runs");
    return absl::OkStatus();
  }
  std::vector<Path> dirs;
  dirs.reserve(runs.size());
  for (const auto& run : runs) dirs.push_back(run.dir);
  CompareFlags compare = flags.compare;
  if (compare.by.empty()) compare.by = UnitOf(runs[0].limits);
  return CompareRuns(dirs, compare, flags.train.network, stop);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  AddLearnerFlags(command, flags->train);
  command.get_option("--dir")->description(
      "The folder for the runs (default: runs/CONFIG-sweep)");
  command.get_option("--seed")->description("The first seed (default: 1)");
  command
      .add_option("--vary", flags->varied,
                  "Try each of these values of a config field, as in "
                  "training.reuse=2,8; gaps are to the first")
      ->type_name("KEY=A,B");
  command
      .add_option("--seeds", flags->seeds, "Runs for each setting (default: 3)")
      ->check(CLI::Range(1, 1000));
  AddShareFlag(
      command, flags->share,
      "Train only one of N shares of the runs, as a task of a Slurm array");
  AddCompareFlags(command, flags->compare);
  flags->compare.by.clear();
  command.get_option("--by")->description(
      "What counts as compute: flops, seconds, games or steps (default: the "
      "limit's unit)");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kSweep("sweep",
                        "Train each setting with several seeds, and compare",
                        Define);

}  // namespace
}  // namespace spar::cli::sweep_command
