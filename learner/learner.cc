#include "learner/learner.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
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
#include "learner/service/listen_address.h"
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

// How soon an idle learner notices a stop or a limit.
constexpr absl::Duration kPollInterval = absl::Milliseconds(50);
constexpr double kMetricsSeconds = 10;
// Kept back from the time limit for loading the program and for leaving.
constexpr double kExitSeconds = 0.7;
// Workers that were waiting for the learner have found it by then.
constexpr double kReconnectSeconds = 4;
constexpr absl::Duration kCrowdedTurn = absl::Milliseconds(250);
constexpr absl::Duration kLastGamesWait = absl::Seconds(2);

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

}  // namespace

Learner::Learner(LearnerOptions options)
    : options_(std::move(options)),
      folder_{options_.dir},
      seed_(options_.seed.value_or(std::random_device()())) {}

Learner::~Learner() {
  if (ingester_ == nullptr) return;  // The run was never opened.
  server_.reset();
  lock_->Confirm();
  std::error_code ignored;
  std::filesystem::remove(folder_.address(), ignored);
}

absl::StatusOr<std::unique_ptr<Learner>> Learner::Start(
    LearnerOptions options, const std::stop_token& stop) {
  SPAR_RETURN_IF_ERROR(CheckListenAddress(
      options.listen, options.insecure || options.credentials,
      "give --credentials DIR, made by `spar credentials DIR`"));
  SPAR_RETURN_IF_ERROR(CheckOutputPath(options.dir));
  auto learner = absl::WrapUnique(new Learner(std::move(options)));
  SPAR_RETURN_IF_ERROR(ExplainFullDisk(learner->Open(stop)));
  SPAR_RETURN_IF_ERROR(learner->GrowIfDue());
  SPAR_RETURN_IF_ERROR(learner->TakeSnapshot());
  SPAR_RETURN_IF_ERROR(learner->Listen());
  return learner;
}

// Locks a run that exists, and writes nothing where there is none yet.
absl::StatusOr<ResolvedConfig> Learner::LockAndResolve(
    const std::stop_token& stop) {
  if (!folder_.HoldsRun()) {
    SPAR_ASSIGN_OR_RETURN(database_, RunDatabase::Create());
    return ResolvedConfig::ForNewRun(options_);
  }
  SPAR_ASSIGN_OR_RETURN(lock_, RunLock::Take(folder_, options_.notify, stop));
  opened_ = SteadyNow();  // The wait is not the run's.
  SPAR_ASSIGN_OR_RETURN(database_, RecoverDatabase(folder_, options_.notify));
  SPAR_ASSIGN_OR_RETURN(const auto past, database_->Settings());
  return ResolvedConfig::ForResume(options_, past);
}

absl::Status Learner::Open(const std::stop_token& stop) {
  const Notify& notify = options_.notify;
  SPAR_ASSIGN_OR_RETURN(const ResolvedConfig resolved, LockAndResolve(stop));
  config_ = resolved.config();
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config_.game()));
  if (options_.check_game) SPAR_RETURN_IF_ERROR(options_.check_game(game));
  SPAR_RETURN_IF_ERROR(CheckStagesFit(config_, options_.resources));
  SPAR_ASSIGN_OR_RETURN(const auto stored, database_->Candidates());
  SPAR_ASSIGN_OR_RETURN(
      const v1::Checkpoint start,
      FindStartingPoint(options_, config_, *game, stored, seed_));
  age_when_opened_ = start.seconds();
  time_limit_ = BudgetFor(options_, start);
  SPAR_ASSIGN_OR_RETURN(
      training_, Training::Resume(config_, start, options_.resources, seed_));
  SPAR_RETURN_IF_ERROR(
      resolved.CheckEditsFit(training_->architecture(), *game));

  if (lock_ != nullptr) {
    // Before any write, so that a new limit can free a full disk.
    SPAR_RETURN_IF_ERROR(ApplyRetention(config_, folder_, stored, notify));
  } else {
    SPAR_ASSIGN_OR_RETURN(lock_, RunLock::Take(folder_, notify, stop));
    if (folder_.HoldsRun()) {
      return absl::FailedPreconditionError(
          "another learner has just made a run in " + folder_.dir.string());
    }
  }
  SPAR_RETURN_IF_ERROR(resolved.Store());
  SPAR_RETURN_IF_ERROR(database_->KeepIn(folder_));
  SPAR_RETURN_IF_ERROR(OpenGate(start));

  SPAR_ASSIGN_OR_RETURN(
      auto log, GameLog::Open(FileSystem::Real(), folder_.games(), notify));
  const int64_t games = log->totals().games;
  // Damage at the very end of the log leaves no trace in the log itself.
  SPAR_ASSIGN_OR_RETURN(const int64_t seen, database_->GamesLastSeen());
  if (games < seen) {
    notify(absl::StrCat(folder_.games().string(), ": the log ends at game ",
                        games, ", but the run had reached ", seen));
  }
  SPAR_RETURN_IF_ERROR(database_->AddSettings(
      {.seconds = start.seconds(), .games = games}, resolved.settings()));
  ingester_ = std::make_unique<GameIngester>(config_, game, std::move(log),
                                             start.rejected_games(), notify);
  rollbacks_.emplace(Rollbacks::Parts{config_, folder_, *gate_, *training_,
                                      *ingester_, notify},
                     start);
  evaluations_at_start_ = EvaluationsSoFar();
  return ingester_->Refill(rollbacks_->setbacks(), stop);
}

absl::Status Learner::OpenGate(const v1::Checkpoint& start) {
  SPAR_ASSIGN_OR_RETURN(
      gate_, Gate::Open(config_.gate(), folder_, *database_, model_cache_,
                        model_cache_.Add(start.model(), 0)));
  SPAR_ASSIGN_OR_RETURN(BoutResults bouts,
                        database_->Bouts(config_.gate().visits()));
  rating_scheduler_ = std::make_unique<RatingScheduler>(
      config_, folder_, *database_, model_cache_, *gate_, std::move(bouts),
      options_.notify);
  return absl::OkStatus();
}

absl::Status Learner::Listen() {
  const Server::Parts parts = {.config = config_,
                               .run_id = database_->run_id(),
                               .lock = *lock_,
                               .ingester = *ingester_,
                               .model_cache = model_cache_,
                               .gate = *gate_,
                               .rating_scheduler = *rating_scheduler_,
                               .workers = workers_,
                               .paused = paused_,
                               .age = [this] { return Age(); },
                               .describe = [this] { return DescribeRun(); }};
  SPAR_ASSIGN_OR_RETURN(server_, Server::Start(options_, parts));
  address_ = ReachableAddress(options_.listen, server_->port());
  return ExplainFullDisk(
      WriteFileAtomically(folder_.address(), address_ + "\n"));
}

absl::Status Learner::Train(CoreBudget& budget, const std::stop_token& stop) {
  absl::Status status = TrainUntilDone(budget, stop);
  trained_ = true;
  // The last few steps may prove to have diverged only now.
  if (status.ok()) status = Recover(TakeSnapshot());
  status.Update(SaveCheckpoint());
  status.Update(database_->AddMetrics(Describe()));
  return ExplainFullDisk(status);
}

absl::Status Learner::TrainUntilDone(CoreBudget& budget,
                                     const std::stop_token& stop) {
  // An early rollback must not land on a candidate that was already diverging,
  // and a crash must not begin the time limit anew.
  SPAR_RETURN_IF_ERROR(SaveCheckpoint());
  while (!stop.stop_requested()) {
    const GameTotals totals = ingester_->totals();
    const double kept_back = FinalGateSeconds(config_.gate(), options_.limits,
                                              gate_->round_seconds());
    const double used = BudgetUsed(options_.limits, kept_back,
                                   Age() - time_limit_.start(), totals.games);
    if (used >= 1) break;
    SPAR_RETURN_IF_ERROR(ActOnVerdicts(stop));
    if (!paused_ && training_->MayStep(totals.trainable_positions) &&
        ingester_->window().positions() > 0) {
      SPAR_RETURN_IF_ERROR(
          Recover(Step(budget, totals.trainable_positions, used)));
    } else {
      ingester_->AwaitGames(totals.games, kPollInterval);
    }
    OfferToActors();
    if (gate_->WantsCandidate(Age(),
                              EvaluationsSoFar() - evaluations_at_start_)) {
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

  // Cores that are hard to come by are kept for a while.
  const absl::Time until =
      SteadyNow() +
      (cores > training_->cores() ? kCrowdedTurn : absl::ZeroDuration());
  do {
    SPAR_RETURN_IF_ERROR(
        training_->Step(ingester_->window(), trainable, budget_used));
  } while (SteadyNow() < until && training_->MayStep(trainable));
  const int64_t unpublished =
      training_->progress().steps() - newest_->info.steps();
  return unpublished >= config_.training().publish_steps() ? TakeSnapshot()
                                                           : absl::OkStatus();
}

// Among other programs' threads, a step would get only its cores' share of what
// little is left. So if it is far behind, it keeps more of self-play's idle.
int Learner::CoresForStep(const CoreBudget& budget, int64_t trainable) {
  constexpr int kCrowded = 3;
  const int cores = training_->cores();
  if (cores == budget.cores() ||
      !IsFarBehind(config_, training_->progress().spent_positions(), trainable))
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
  SPAR_ASSIGN_OR_RETURN(const bool went_back, rollbacks_->ActOnVerdicts(stop));
  if (!went_back) return absl::OkStatus();
  stage_ = -1;  // The best may be from before the network grew.
  SPAR_RETURN_IF_ERROR(TakeSnapshot());
  return SaveCheckpoint();
}

absl::Status Learner::Recover(absl::Status status) {
  if (!training_->diverged()) return status;
  absl::Status outcome = rollbacks_->RollBack(status.message());
  stage_ = -1;  // The checkpoint may be from before the network grew.
  outcome.Update(TakeSnapshot());
  return outcome;
}

absl::Status Learner::GrowIfDue() {
  const int stage = StageAt(config_, ingester_->totals().games);
  if (std::exchange(stage_, stage) == stage) return absl::OkStatus();
  const net::Architecture present = training_->architecture();
  const net::Architecture wanted =
      configs::ArchitectureOf(config_.networks(stage));
  if (wanted == present) return absl::OkStatus();
  absl::Status status = CheckNetworkFits(config_, wanted, options_.resources);
  if (status.ok()) status = training_->Grow(wanted);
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
                        training_->Snapshot(ingester_->window()));
  const int64_t steps = training_->progress().steps();
  model.origin =
      FormatProvenance({database_->run_id(), ingester_->totals().games, steps});
  newest_ = model_cache_.Add(net::SerializeModel(model), steps);
  OfferToActors();
  return absl::OkStatus();
}

void Learner::OfferToActors() {
  const v1::GateConfig& gate = config_.gate();
  const bool gated = gate.actors_get() == v1::GateConfig::BEST &&
                     ingester_->totals().games >= gate.newest_games();
  model_cache_.Offer(gated ? gate_->best() : newest_);
}

absl::Status Learner::Nominate() {
  const int64_t steps = newest_->info.steps();
  if (std::exchange(nominated_steps_, steps) == steps) return absl::OkStatus();
  lock_->Confirm();
  SPAR_RETURN_IF_ERROR(gate_->Nominate(
      newest_,
      {.seconds = Age(), .games = ingester_->totals().games, .steps = steps},
      DeriveSeed(~seed_, steps)));
  return PruneModels(config_.retention(), folder_, gate_->candidates());
}

// An estimate, in which a training sample costs three evaluations.
double Learner::EvaluationsSoFar() const {
  const GameTotals totals = ingester_->totals();
  const double simulations = config_.self_play().simulations();
  return totals.positions + (totals.trainable_positions * simulations) +
         (3.0 * training_->progress().samples());
}

absl::Status Learner::KeepRecords() {
  lock_->Confirm();
  SPAR_RETURN_IF_ERROR(ingester_->health());
  SPAR_RETURN_IF_ERROR(gate_->health());
  SPAR_RETURN_IF_ERROR(rating_scheduler_->health());
  const double now = SecondsOpen();
  if (now - last_metrics_ >= kMetricsSeconds) {
    last_metrics_ = now;
    SPAR_RETURN_IF_ERROR(PruneGames(config_, folder_, options_.notify));
    SPAR_RETURN_IF_ERROR(database_->AddMetrics(Describe()));
  }
  return now - last_checkpoint_ >= config_.training().checkpoint_seconds()
             ? SaveCheckpoint()
             : absl::OkStatus();
}

absl::Status Learner::SaveCheckpoint() {
  SPAR_ASSIGN_OR_RETURN(const net::Model model,
                        training_->Snapshot(ingester_->window()));
  v1::Checkpoint checkpoint;
  checkpoint.set_seconds(Age());
  checkpoint.set_rejected_games(ingester_->rejected());
  *checkpoint.mutable_progress() = training_->progress();
  checkpoint.set_model(net::SerializeModel(model));
  SPAR_ASSIGN_OR_RETURN(*checkpoint.mutable_trainer(),
                        training_->SaveTrainer());
  for (const v1::Setback& setback : rollbacks_->setbacks())
    *checkpoint.add_setbacks() = setback;
  checkpoint.set_finished(finished_);
  if (!finished_) *checkpoint.mutable_budget() = time_limit_;
  lock_->Confirm();
  SPAR_RETURN_IF_ERROR(
      WriteCheckpoint(folder_.checkpoint(), std::move(checkpoint)));
  last_checkpoint_ = SecondsOpen();
  rollbacks_->NoteCheckpoint(training_->progress().steps());
  return rating_scheduler_->StoreRatings();
}

absl::Status Learner::GateFinalWeights(const std::stop_token& stop) {
  if (stop.stop_requested()) return absl::OkStatus();
  return ExplainFullDisk(AwaitFinalVerdict(stop));
}

absl::Status Learner::AwaitFinalVerdict(const std::stop_token& stop) {
  SPAR_RETURN_IF_ERROR(TakeSnapshot());
  SPAR_RETURN_IF_ERROR(Nominate());
  SPAR_RETURN_IF_ERROR(gate_->MarkFinal());
  const double deadline =
      SecondsOpen() + std::min<double>(SecondsLeft() - kExitSeconds,
                                       config_.gate().final_seconds());
  while (!gate_->AwaitIdle(kPollInterval) && !stop.stop_requested() &&
         gate_->health().ok()) {
    const double now = SecondsOpen();
    const bool alone =
        now >= kReconnectSeconds && !workers_.HasAny(v1::ROLE_EVALUATOR, Age());
    if (now >= deadline || alone) {
      SPAR_RETURN_IF_ERROR(gate_->Adjudicate());
      break;
    }
  }
  SPAR_RETURN_IF_ERROR(gate_->health());
  finished_ = !stop.stop_requested();
  return SaveCheckpoint();
}

void Learner::AwaitLastGames(int own_actors) const {
  if (workers_.Count(v1::ROLE_ACTOR, Age()) <= own_actors) return;
  const absl::Time limit = SteadyNow() + rpc::kLongestShutdown;
  absl::SleepFor(kLastGamesWait);
  while (server_->HasBacklog() && SteadyNow() < limit)
    absl::SleepFor(kPollInterval);
}

v1::RunStatus Learner::DescribeRun() const {
  v1::RunStatus status;
  status.set_game(config_.game());
  status.set_run_id(database_->run_id());
  status.set_live(true);
  status.set_seconds(Age());
  status.set_rejected_games(ingester_->rejected());
  status.set_window_positions(ingester_->window().positions());
  status.set_paused(paused_);
  status.set_trained(trained_);
  status.set_finished(finished_);
  DescribeProgress(ingester_->totals(), training_->progress(), status);
  rating_scheduler_->Describe(status);
  workers_.Describe(Age(), status);
  // Evaluators that were there before a restart need a moment to come back.
  std::optional<bool> has_evaluator;
  if (const bool any = workers_.HasAny(v1::ROLE_EVALUATOR, Age());
      any || SecondsOpen() > WorkerRegistry::kTimeoutSeconds)
    has_evaluator = any;
  // The database is in memory, and a status can do without its stall.
  DescribeStall(config_.gate(), gate_->candidates(), has_evaluator, *database_,
                status)
      .IgnoreError();
  shortages_.Describe(config_, training_->MayStep(status.trainable_positions()),
                      status);
  return status;
}

v1::RunStatus Learner::Describe() const {
  v1::RunStatus status = DescribeRun();
  server_->DescribeLoad(status);
  return status;
}

double Learner::SecondsLeft() const {
  return std::max(time_limit_.start() + time_limit_.seconds() - Age(), 0.0);
}

}  // namespace spar::learner
