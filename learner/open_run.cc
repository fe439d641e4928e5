#include "learner/open_run.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/output_file.h"
#include "base/status.h"
#include "games/registry.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/stall.h"
#include "learner/settled_config.h"
#include "learner/storage/database/recovery.h"
#include "learner/storage/retention.h"
#include "learner/training/memory_check.h"
#include "learner/training/starting_point.h"

namespace spar::learner {
namespace {

// Locks a run that exists, and writes nothing where there is none yet.
absl::StatusOr<SettledConfig> TakeUp(const LearnerOptions& options,
                                     const std::stop_token& stop,
                                     OpenRun& run) {
  if (!run.folder.HoldsRun()) {
    SPAR_ASSIGN_OR_RETURN(run.database, RunDatabase::Create());
    return SettledConfig::ForNewRun(options);
  }
  SPAR_ASSIGN_OR_RETURN(run.lock,
                        RunLock::Take(run.folder, options.notify, stop));
  run.opened = std::chrono::steady_clock::now();  // The wait is not the run's.
  SPAR_ASSIGN_OR_RETURN(run.database,
                        RecoverDatabase(run.folder, options.notify));
  SPAR_ASSIGN_OR_RETURN(const auto past, run.database->Settings());
  return SettledConfig::ForResume(options, past);
}

// It comes before any write, so that a new limit can free a full disk.
absl::Status ApplyRetention(const OpenRun& run,
                            std::span<const Candidate> candidates,
                            const Notify& notify) {
  SPAR_RETURN_IF_ERROR(PruneGames(run.config, run.folder, notify));
  SPAR_RETURN_IF_ERROR(
      ReportGamesOverLimit(run.config.retention(), run.folder, notify));
  return PruneModels(run.config.retention(), run.folder, candidates);
}

// Damage at the very end of the log leaves no trace in the log itself.
absl::Status ReportLostGames(const OpenRun& run, int64_t games,
                             const Notify& notify) {
  SPAR_ASSIGN_OR_RETURN(const int64_t seen, run.database->GamesLastSeen());
  if (games < seen) {
    notify(absl::StrCat(run.folder.games().string(), ": the log ends at game ",
                        games, ", but the run had reached ", seen));
  }
  return absl::OkStatus();
}

absl::Status LockNewRun(const Notify& notify, const std::stop_token& stop,
                        OpenRun& run) {
  SPAR_ASSIGN_OR_RETURN(run.lock, RunLock::Take(run.folder, notify, stop));
  if (!run.folder.HoldsRun()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "another learner has just made a run in ", run.folder.dir.string()));
}

v1::TimeBudget BudgetFor(const LearnerOptions& options,
                         const v1::Checkpoint& start) {
  v1::TimeBudget budget = start.budget();
  if (budget.seconds() != options.limits.seconds) {
    budget.set_seconds(options.limits.seconds);
    budget.set_start(start.seconds());
  } else if (std::isfinite(budget.seconds())) {
    const double spent =
        std::min(start.seconds() - budget.start(), budget.seconds());
    options.notify(absl::StrFormat(
        "%.3g of the %g minutes are left from the last start",
        (budget.seconds() - spent) / 60, budget.seconds() / 60));
  }
  return budget;
}

Holdups::DataSupply DataSupplyOf(const OpenRun& run) {
  if (run.trained) return Holdups::DataSupply::kUnneeded;
  return run.training->MayStep(run.ingester->totals().trainable_positions)
             ? Holdups::DataSupply::kEnough
             : Holdups::DataSupply::kShort;
}

}  // namespace

absl::StatusOr<std::unique_ptr<OpenRun>> OpenRun::Open(
    const LearnerOptions& options, const std::stop_token& stop) {
  auto run = std::make_unique<OpenRun>();
  run->folder = {options.dir};
  run->seed = options.seed.value_or(std::random_device()());
  SPAR_RETURN_IF_ERROR(CheckOutputPath(options.dir));
  SPAR_ASSIGN_OR_RETURN(const SettledConfig settled,
                        TakeUp(options, stop, *run));
  run->config = settled.config();
  const v1::Config& config = run->config;
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  if (options.check_game) SPAR_RETURN_IF_ERROR(options.check_game(game));
  SPAR_RETURN_IF_ERROR(CheckStagesFit(config, options.resources));
  SPAR_ASSIGN_OR_RETURN(const auto stored, run->database->Candidates());
  SPAR_ASSIGN_OR_RETURN(
      const v1::Checkpoint start,
      FindStartingPoint(options, config, *game, stored, run->seed));
  run->age_when_opened = start.seconds();
  run->budget = BudgetFor(options, start);
  run->setbacks.assign(start.setbacks().begin(), start.setbacks().end());
  SPAR_ASSIGN_OR_RETURN(
      run->training,
      Training::Resume(config, start, options.resources, run->seed));
  SPAR_RETURN_IF_ERROR(
      settled.CheckEditsFit(run->training->architecture(), *game));

  SPAR_RETURN_IF_ERROR(run->lock == nullptr
                           ? LockNewRun(options.notify, stop, *run)
                           : ApplyRetention(*run, stored, options.notify));
  SPAR_RETURN_IF_ERROR(settled.Store());
  SPAR_RETURN_IF_ERROR(run->database->KeepIn(run->folder));
  SPAR_ASSIGN_OR_RETURN(
      run->gate,
      Gate::Open(config.gate(), run->folder, *run->database, run->model_cache,
                 run->model_cache.Add(start.model(), 0)));
  SPAR_ASSIGN_OR_RETURN(BoutResults bouts,
                        run->database->Bouts(config.gate().visits()));
  run->rating_scheduler = std::make_unique<RatingScheduler>(
      config, run->folder, *run->database, run->model_cache, *run->gate,
      std::move(bouts), options.notify);
  SPAR_ASSIGN_OR_RETURN(
      auto log,
      GameLog::Open(FileSystem::Real(), run->folder.games(), options.notify));
  SPAR_RETURN_IF_ERROR(
      ReportLostGames(*run, log->totals().games, options.notify));
  SPAR_RETURN_IF_ERROR(run->database->AddSettings(
      {.seconds = start.seconds(), .games = log->totals().games},
      settled.settings()));
  run->ingester = std::make_unique<GameIngester>(
      config, game, std::move(log), start.rejected_games(), options.notify);
  SPAR_RETURN_IF_ERROR(run->ingester->Refill(run->setbacks, stop));
  return run;
}

double OpenRun::SecondsOpen() const {
  const auto elapsed = std::chrono::steady_clock::now() - opened;
  return std::chrono::duration<double>(elapsed).count();
}

v1::RunStatus OpenRun::Describe() {
  v1::RunStatus status;
  status.set_game(config.game());
  status.set_run_id(database->run_id());
  status.set_live(true);
  status.set_seconds(Age());
  status.set_rejected_games(ingester->rejected());
  status.set_window_positions(ingester->window().positions());
  DescribeProgress(ingester->totals(), training->progress(), status);
  rating_scheduler->Describe(status);
  registry.Describe(Age(), status);
  // Evaluators that were there before a restart need a moment to come back.
  std::optional<bool> has_evaluator;
  if (const bool any = registry.HasAny(v1::ROLE_EVALUATOR, Age());
      any || SecondsOpen() > WorkerRegistry::kPatienceSeconds)
    has_evaluator = any;
  // The database is in memory, and a status can do without its stall.
  DescribeStall(config.gate(), gate->candidates(), has_evaluator, *database,
                status)
      .IgnoreError();
  status.set_paused(paused);
  status.set_trained(trained);
  holdups.Describe(config, DataSupplyOf(*this), status);
  return status;
}

}  // namespace spar::learner
