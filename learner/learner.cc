#include "learner/learner.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <span>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/output_file.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/stall.h"
#include "learner/resolved_config.h"
#include "learner/service/listen_address.h"
#include "learner/service/server.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/recovery.h"
#include "learner/storage/file_system.h"
#include "learner/storage/retention.h"
#include "learner/training/memory_check.h"
#include "learner/training/schedule.h"
#include "learner/training/starting_point.h"
#include "net/model/model_file.h"
#include "rpc/transport.h"

namespace spar::learner {
namespace {

// Locks a run that exists, and writes nothing where there is none yet.
absl::StatusOr<ResolvedConfig> TakeUp(const LearnerOptions& options,
                                      const std::stop_token& stop,
                                      OpenRun& run) {
  if (!run.folder.HoldsRun()) {
    SPAR_ASSIGN_OR_RETURN(run.database, RunDatabase::Create());
    return ResolvedConfig::ForNewRun(options);
  }
  SPAR_ASSIGN_OR_RETURN(run.lock,
                        RunLock::Take(run.folder, options.notify, stop));
  run.opened = std::chrono::steady_clock::now();  // The wait is not the run's.
  SPAR_ASSIGN_OR_RETURN(run.database,
                        RecoverDatabase(run.folder, options.notify));
  SPAR_ASSIGN_OR_RETURN(const auto past, run.database->Settings());
  return ResolvedConfig::ForResume(options, past);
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

ShortageDetector::DataSupply DataSupplyOf(const OpenRun& run) {
  if (run.trained) return ShortageDetector::DataSupply::kUnneeded;
  return run.training->MayStep(run.ingester->totals().trainable_positions)
             ? ShortageDetector::DataSupply::kEnough
             : ShortageDetector::DataSupply::kShort;
}

}  // namespace

absl::StatusOr<std::unique_ptr<OpenRun>> OpenRun::Open(
    const LearnerOptions& options, const std::stop_token& stop) {
  auto run = std::make_unique<OpenRun>();
  run->folder = {options.dir};
  run->seed = options.seed.value_or(std::random_device()());
  SPAR_RETURN_IF_ERROR(CheckOutputPath(options.dir));
  SPAR_ASSIGN_OR_RETURN(const ResolvedConfig resolved,
                        TakeUp(options, stop, *run));
  run->config = resolved.config();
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
      resolved.CheckEditsFit(run->training->architecture(), *game));

  SPAR_RETURN_IF_ERROR(run->lock == nullptr
                           ? LockNewRun(options.notify, stop, *run)
                           : ApplyRetention(*run, stored, options.notify));
  SPAR_RETURN_IF_ERROR(resolved.Store());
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
      resolved.settings()));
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
      any || SecondsOpen() > WorkerRegistry::kTimeoutSeconds)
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

namespace {

// How soon an idle learner notices a stop or a limit.
constexpr absl::Duration kPollInterval = absl::Milliseconds(50);
constexpr double kMetricsSeconds = 10;
// Kept back from the time limit for loading the program and for leaving.
constexpr double kExitSeconds = 0.7;
// Workers that were waiting for the learner have found it by then.
constexpr double kRedialSeconds = 4;
constexpr absl::Duration kCrowdedTurn = absl::Milliseconds(250);
constexpr absl::Duration kLastCall = absl::Seconds(2);

}  // namespace

Learner::Learner(LearnerOptions options, std::unique_ptr<OpenRun> run)
    : options_(std::move(options)), run_(std::move(run)) {}

Learner::~Learner() {
  server_.reset();
  run_->lock->Confirm();
  std::error_code ignored;
  std::filesystem::remove(run_->folder.address(), ignored);
}

absl::StatusOr<std::unique_ptr<Learner>> Learner::Start(
    LearnerOptions options, const std::stop_token& stop) {
  SPAR_RETURN_IF_ERROR(CheckListenAddress(
      options.listen, options.insecure || options.credentials,
      "give --credentials DIR, made by `spar credentials DIR`"));
  auto run = OpenRun::Open(options, stop);
  if (!run.ok()) return ExplainFullDisk(run.status());
  auto learner =
      absl::WrapUnique(new Learner(std::move(options), *std::move(run)));
  learner->evaluations_at_start_ = learner->EvaluationsSoFar();
  SPAR_RETURN_IF_ERROR(learner->GrowIfDue());
  SPAR_RETURN_IF_ERROR(learner->TakeSnapshot());

  const std::string& listen = learner->options_.listen;
  SPAR_ASSIGN_OR_RETURN(learner->server_,
                        Server::Start(learner->options_, *learner->run_));
  learner->address_ = ReachableAddress(listen, learner->server_->port());
  SPAR_RETURN_IF_ERROR(ExplainFullDisk(WriteFileAtomically(
      learner->run_->folder.address(), learner->address_ + "\n")));
  return learner;
}

absl::Status Learner::Train(CoreBudget& budget, const std::stop_token& stop) {
  absl::Status status = TrainUntilDone(budget, stop);
  run_->trained = true;
  // The last few steps may prove to have diverged only now.
  if (status.ok()) status = Recover(TakeSnapshot());
  status.Update(SaveCheckpoint());
  status.Update(run_->database->AddMetrics(Describe()));
  return ExplainFullDisk(status);
}

absl::Status Learner::TrainUntilDone(CoreBudget& budget,
                                     const std::stop_token& stop) {
  // An early rollback must not land on a candidate that was already diverging,
  // and a crash must not begin the time limit anew.
  SPAR_RETURN_IF_ERROR(SaveCheckpoint());
  while (!stop.stop_requested()) {
    const GameTotals totals = run_->ingester->totals();
    const double kept_back = FinalGateSeconds(
        run_->config.gate(), options_.limits, run_->gate->round_seconds());
    const double used = BudgetUsed(options_.limits, kept_back,
                                   run_->SecondsSpent(), totals.games);
    if (used >= 1) break;
    SPAR_RETURN_IF_ERROR(ActOnVerdicts(stop));
    if (!run_->paused && run_->training->MayStep(totals.trainable_positions) &&
        run_->ingester->window().positions() > 0) {
      SPAR_RETURN_IF_ERROR(
          Recover(Step(budget, totals.trainable_positions, used)));
    } else {
      run_->ingester->AwaitGames(totals.games, kPollInterval);
    }
    OfferToActors();
    if (run_->gate->WantsCandidate(
            run_->Age(), EvaluationsSoFar() - evaluations_at_start_)) {
      SPAR_RETURN_IF_ERROR(Nominate());
    }
    SPAR_RETURN_IF_ERROR(Recover(KeepRecords()));
  }
  return absl::OkStatus();
}

absl::Status Learner::Step(CoreBudget& budget, int64_t trainable,
                           double budget_used) {
  const int cores = CoresForStep(budget, trainable);
  const CoreBudget::Lease lease(budget, CoreBudget::Priority::kUrgent, cores);
  SPAR_RETURN_IF_ERROR(GrowIfDue());
  Training& training = *run_->training;
  // Cores that are hard to come by are kept for a while.
  const absl::Time until =
      absl::Now() +
      (cores > training.cores() ? kCrowdedTurn : absl::ZeroDuration());
  do {
    SPAR_RETURN_IF_ERROR(
        training.Step(run_->ingester->window(), trainable, budget_used));
  } while (absl::Now() < until && training.MayStep(trainable));
  const int64_t unpublished =
      training.progress().steps() - newest_->info.steps();
  return unpublished >= run_->config.training().publish_steps()
             ? TakeSnapshot()
             : absl::OkStatus();
}

// Among other programs' threads, a step would get only its cores' share of what
// little is left. So if it is far behind, it keeps more of self-play's idle.
int Learner::CoresForStep(const CoreBudget& budget, int64_t trainable) {
  constexpr int kCrowded = 3;
  const int cores = run_->training->cores();
  if (cores == budget.cores() ||
      !IsFarBehind(run_->config, run_->training->progress().spent_positions(),
                   trainable))
    return cores;
  const int crowding = contention_.Measure();
  if (crowding >= kCrowded && !std::exchange(told_of_crowding_, true)) {
    options_.notify(
        absl::StrFormat("other programs leave training 1/%d of its cores; "
                        "self-play gives way to it",
                        crowding));
  }
  return std::min(cores * crowding, budget.cores());
}

absl::Status Learner::ActOnVerdicts(const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const bool went_back,
                        rollbacks_.ActOnVerdicts(*run_, options_.notify, stop));
  if (!went_back) return absl::OkStatus();
  stage_ = -1;  // The best may be from before the network grew.
  SPAR_RETURN_IF_ERROR(TakeSnapshot());
  return SaveCheckpoint();
}

absl::Status Learner::Recover(absl::Status status) {
  if (!run_->training->diverged()) return status;
  absl::Status outcome =
      rollbacks_.RollBack(*run_, status.message(), options_.notify);
  stage_ = -1;  // The checkpoint may be from before the network grew.
  outcome.Update(TakeSnapshot());
  return outcome;
}

absl::Status Learner::GrowIfDue() {
  const int stage = StageAt(run_->config, run_->ingester->totals().games);
  if (std::exchange(stage_, stage) == stage) return absl::OkStatus();
  const net::Architecture present = run_->training->architecture();
  const net::Architecture wanted =
      configs::ArchitectureOf(run_->config.networks(stage));
  if (wanted == present) return absl::OkStatus();
  absl::Status status =
      CheckNetworkFits(run_->config, wanted, options_.resources);
  if (status.ok()) status = run_->training->Grow(wanted);
  if (status.ok()) {
    options_.notify(absl::StrFormat("the network grows from %dx%d to %dx%d",
                                    present.blocks, present.channels,
                                    wanted.blocks, wanted.channels));
  } else if (absl::IsInvalidArgument(status)) {
    options_.notify(absl::StrFormat(
        "the network stays at %dx%d, and does not follow networks[%d]: %s",
        present.blocks, present.channels, stage, status.message()));
    return absl::OkStatus();
  }
  return status;
}

absl::Status Learner::TakeSnapshot() {
  SPAR_ASSIGN_OR_RETURN(net::Model model,
                        run_->training->Snapshot(run_->ingester->window()));
  const int64_t steps = run_->training->progress().steps();
  model.origin = FormatProvenance(
      {run_->database->run_id(), run_->ingester->totals().games, steps});
  newest_ = run_->model_cache.Add(net::SerializeModel(model), steps);
  OfferToActors();
  return absl::OkStatus();
}

void Learner::OfferToActors() {
  const v1::GateConfig& gate = run_->config.gate();
  const bool gated = gate.actors_get() == v1::GateConfig::BEST &&
                     run_->ingester->totals().games >= gate.newest_games();
  run_->model_cache.Offer(gated ? run_->gate->best() : newest_);
}

absl::Status Learner::Nominate() {
  const int64_t steps = newest_->info.steps();
  if (std::exchange(nominated_steps_, steps) == steps) return absl::OkStatus();
  run_->lock->Confirm();
  SPAR_RETURN_IF_ERROR(
      run_->gate->Nominate(newest_,
                           {.seconds = run_->Age(),
                            .games = run_->ingester->totals().games,
                            .steps = steps},
                           DeriveSeed(~run_->seed, steps)));
  return PruneModels(run_->config.retention(), run_->folder,
                     run_->gate->candidates());
}

// An estimate, in which a training sample costs three evaluations.
double Learner::EvaluationsSoFar() const {
  const GameTotals totals = run_->ingester->totals();
  const double simulations = run_->config.self_play().simulations();
  return totals.positions + (totals.trainable_positions * simulations) +
         (3.0 * run_->training->progress().samples());
}

absl::Status Learner::KeepRecords() {
  run_->lock->Confirm();
  SPAR_RETURN_IF_ERROR(run_->ingester->health());
  SPAR_RETURN_IF_ERROR(run_->gate->health());
  SPAR_RETURN_IF_ERROR(run_->rating_scheduler->health());
  const double now = run_->SecondsOpen();
  if (now - last_metrics_ >= kMetricsSeconds) {
    last_metrics_ = now;
    SPAR_RETURN_IF_ERROR(
        PruneGames(run_->config, run_->folder, options_.notify));
    SPAR_RETURN_IF_ERROR(run_->database->AddMetrics(Describe()));
  }
  return now - last_checkpoint_ >= run_->config.training().checkpoint_seconds()
             ? SaveCheckpoint()
             : absl::OkStatus();
}

absl::Status Learner::SaveCheckpoint() {
  SPAR_ASSIGN_OR_RETURN(const net::Model model,
                        run_->training->Snapshot(run_->ingester->window()));
  v1::Checkpoint checkpoint;
  checkpoint.set_seconds(run_->Age());
  checkpoint.set_rejected_games(run_->ingester->rejected());
  *checkpoint.mutable_progress() = run_->training->progress();
  checkpoint.set_model(net::SerializeModel(model));
  SPAR_ASSIGN_OR_RETURN(*checkpoint.mutable_trainer(),
                        run_->training->SaveTrainer());
  checkpoint.mutable_setbacks()->Assign(run_->setbacks.begin(),
                                        run_->setbacks.end());
  if (!finished_) *checkpoint.mutable_budget() = run_->budget;
  run_->lock->Confirm();
  SPAR_RETURN_IF_ERROR(
      WriteCheckpoint(run_->folder.checkpoint(), std::move(checkpoint)));
  last_checkpoint_ = run_->SecondsOpen();
  rollbacks_.NoteCheckpoint(run_->training->progress().steps());
  return run_->rating_scheduler->StoreRatings();
}

absl::Status Learner::GateFinalWeights(const std::stop_token& stop) {
  if (stop.stop_requested()) return absl::OkStatus();
  return ExplainFullDisk(AwaitFinalVerdict(stop));
}

absl::Status Learner::AwaitFinalVerdict(const std::stop_token& stop) {
  SPAR_RETURN_IF_ERROR(TakeSnapshot());
  SPAR_RETURN_IF_ERROR(Nominate());
  SPAR_RETURN_IF_ERROR(run_->gate->MarkFinal());
  const double deadline = run_->SecondsOpen() +
                          std::min<double>(SecondsLeft() - kExitSeconds,
                                           run_->config.gate().final_seconds());
  while (!run_->gate->AwaitIdle(kPollInterval) && !stop.stop_requested() &&
         run_->gate->health().ok()) {
    const double now = run_->SecondsOpen();
    const bool alone = now >= kRedialSeconds &&
                       !run_->registry.HasAny(v1::ROLE_EVALUATOR, run_->Age());
    if (now >= deadline || alone) {
      SPAR_RETURN_IF_ERROR(run_->gate->Adjudicate());
      break;
    }
  }
  SPAR_RETURN_IF_ERROR(run_->gate->health());
  finished_ = !stop.stop_requested();
  return SaveCheckpoint();
}

void Learner::AwaitLastGames(int own_actors) const {
  if (run_->registry.Count(v1::ROLE_ACTOR, run_->Age()) <= own_actors) return;
  const absl::Time limit = absl::Now() + rpc::kLongestFarewell;
  absl::SleepFor(kLastCall);
  while (server_->HasBacklog() && absl::Now() < limit)
    absl::SleepFor(kPollInterval);
}

v1::RunStatus Learner::Describe() const {
  v1::RunStatus status = run_->Describe();
  if (server_ != nullptr) server_->DescribeLoad(status);
  return status;
}

double Learner::SecondsLeft() const {
  return std::max(options_.limits.seconds - run_->SecondsSpent(), 0.0);
}

}  // namespace spar::learner
