#include "learner/open_run.h"

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status_macros.h"
#include "games/registry.h"
#include "learner/memory_check.h"
#include "learner/retention.h"
#include "learner/run_config.h"
#include "learner/run_status.h"
#include "learner/stall.h"
#include "learner/starting_point.h"
#include "net/torch/devices.h"
#include "proto/config_draft.h"

namespace spar {
namespace {

absl::StatusOr<v1::Config> ConfigForDevice(const LearnerOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const std::optional<Gpu> gpu,
                        FindGpu(options.resources.device));
  const std::optional<std::string> larger = GpuConfigFor(options.config);
  if (!gpu || !larger) return NewRunConfig(options.config, options.settings);
  std::vector<std::string> settings = options.settings;
  settings.insert(settings.begin(), "game=" + options.config);
  SPAR_ASSIGN_OR_RETURN(v1::Config config, NewRunConfig(*larger, settings));
  options.notify(absl::StrCat(options.config, " takes the sizes of ", *larger,
                              ", to suit ", gpu->name));
  return config;
}

// Locks a run that exists, and writes nothing where there is none yet.
absl::Status SettleConfig(const LearnerOptions& options, OpenRun& run) {
  if (!run.folder.HoldsRun()) {
    SPAR_ASSIGN_OR_RETURN(run.config, ConfigForDevice(options));
    return absl::OkStatus();
  }
  SPAR_ASSIGN_OR_RETURN(run.lock, RunLock::Take(run.folder));
  SPAR_ASSIGN_OR_RETURN(
      run.config,
      ResumedConfig(run.folder.config(), options.config, options.settings));
  options.notify(absl::StrCat("resuming with the settings in ",
                              run.folder.config().string()));
  return absl::OkStatus();
}

void AddAnchors(const LearnerOptions& options, v1::RatingConfig& rating) {
  for (const std::string& name : options.anchors) {
    if (std::ranges::count(rating.anchors(), name) == 0)
      rating.add_anchors(name);
  }
}

// It comes before any write, so that a new limit can free a full disk.
absl::Status ApplyRetention(const OpenRun& run, const Notify& notify) {
  if (run.lock == nullptr) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(PruneGames(run.config, run.folder, notify));
  SPAR_RETURN_IF_ERROR(
      ReportGamesOverLimit(run.config.retention(), run.folder, notify));
  if (run.config.retention().keep_models() == 0) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(const auto candidates, StoredCandidates(run.folder));
  return PruneModels(run.config.retention(), run.folder, candidates);
}

// Damage at the very end of the log leaves no trace in the log itself.
absl::Status ReportLostGames(const OpenRun& run, int64_t games,
                             const Notify& notify) {
  SPAR_ASSIGN_OR_RETURN(const int64_t seen, run.ledger->GamesLastSeen());
  if (games < seen) {
    notify(absl::StrCat(run.folder.games().string(), ": the log ends at game ",
                        games, ", but the run had reached ", seen));
  }
  return absl::OkStatus();
}

absl::Status StoreConfig(OpenRun& run) {
  if (run.lock == nullptr) {
    SPAR_ASSIGN_OR_RETURN(run.lock, RunLock::Take(run.folder));
    if (run.folder.HoldsRun()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "another learner has just made a run in ", run.folder.dir.string()));
    }
  }
  return WriteFileAtomically(run.folder.config(), FormatConfig(run.config));
}

Holdups::Appetite AppetiteOf(const OpenRun& run) {
  if (run.trained) return Holdups::Appetite::kSated;
  return run.training->MayStep(run.intake->totals().trainable_positions)
             ? Holdups::Appetite::kFed
             : Holdups::Appetite::kHungry;
}

}  // namespace

absl::StatusOr<std::unique_ptr<OpenRun>> OpenRun::Open(
    const LearnerOptions& options, const std::stop_token& stop) {
  auto run = std::make_unique<OpenRun>();
  run->folder = {options.dir};
  run->seed = options.seed.value_or(std::random_device()());
  SPAR_RETURN_IF_ERROR(CheckOutputPath(options.dir));
  SPAR_RETURN_IF_ERROR(SettleConfig(options, *run));
  AddAnchors(options, *run->config.mutable_rating());
  const v1::Config& config = run->config;
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  if (options.check_game) SPAR_RETURN_IF_ERROR(options.check_game(game));
  SPAR_RETURN_IF_ERROR(CheckStagesFit(config, options.resources));
  SPAR_ASSIGN_OR_RETURN(const v1::Checkpoint start,
                        FindStartingPoint(options, config, *game, run->seed));
  run->age_when_opened = start.seconds();
  SPAR_ASSIGN_OR_RETURN(
      run->training,
      Training::Resume(config, start, options.resources, run->seed));

  SPAR_RETURN_IF_ERROR(ApplyRetention(*run, options.notify));
  SPAR_RETURN_IF_ERROR(StoreConfig(*run));
  SPAR_ASSIGN_OR_RETURN(
      run->ledger,
      Ledger::Open(run->folder.ledger(), Database::IfMissing::kCreate));
  SPAR_ASSIGN_OR_RETURN(
      run->gate, Gate::Open(config.gate(), run->folder, *run->ledger,
                            run->shelf, run->shelf.Add(start.model(), 0)));
  SPAR_ASSIGN_OR_RETURN(BoutResults bouts,
                        run->ledger->Bouts(config.gate().visits()));
  run->ladder =
      std::make_unique<Ladder>(config, run->folder, *run->ledger, run->shelf,
                               *run->gate, std::move(bouts), options.notify);
  SPAR_ASSIGN_OR_RETURN(
      auto log,
      GameLog::Open(FileSystem::Real(), run->folder.games(), options.notify));
  SPAR_RETURN_IF_ERROR(
      ReportLostGames(*run, log->totals().games, options.notify));
  SPAR_RETURN_IF_ERROR(run->ledger->AddSettings(
      {.seconds = start.seconds(), .games = log->totals().games},
      options.settings));
  run->intake = std::make_unique<Intake>(
      config, game, std::move(log), start.rejected_games(), options.notify);
  SPAR_RETURN_IF_ERROR(run->intake->Refill(stop));
  return run;
}

double OpenRun::SecondsOpen() const {
  const auto elapsed = std::chrono::steady_clock::now() - opened;
  return std::chrono::duration<double>(elapsed).count();
}

v1::RunStatus OpenRun::Describe() {
  v1::RunStatus status;
  status.set_game(config.game());
  status.set_run_id(ledger->run_id());
  status.set_live(true);
  status.set_seconds(Age());
  status.set_rejected_games(intake->rejected());
  status.set_window_positions(intake->window().positions());
  DescribeProgress(intake->totals(), training->progress(), status);
  ladder->Describe(status);
  roster.Describe(Age(), status);
  // Evaluators that were there before a restart need a moment to come back.
  std::optional<bool> has_evaluator;
  if (const bool any = roster.HasAny(v1::ROLE_EVALUATOR, Age());
      any || SecondsOpen() > Roster::kPatienceSeconds)
    has_evaluator = any;
  // A ledger that cannot be read soon fails a write, which ends the run.
  DescribeStall(config.gate(), gate->candidates(), has_evaluator, *ledger,
                status)
      .IgnoreError();
  status.set_paused(paused);
  status.set_trained(trained);
  holdups.Describe(config, AppetiteOf(*this), status);
  return status;
}

}  // namespace spar
