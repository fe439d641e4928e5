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
#include "learner/lineage.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/verdict.h"
#include "learner/service/listen_address.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/recovery.h"
#include "learner/storage/file_system.h"
#include "learner/storage/fork.h"
#include "learner/storage/provenance.h"
#include "learner/storage/retention.h"
#include "learner/training/memory_check.h"
#include "learner/training/schedule.h"
#include "learner/training/starting_point.h"
#include "net/backends/torch/devices.h"
#include "net/model/model_file.h"
#include "rpc/half_packing.h"
#include "rpc/transport.h"

namespace spar::learner {
namespace {

// How soon an idle learner notices a stop or a limit.
constexpr absl::Duration kPollInterval = absl::Milliseconds(50);
constexpr double kMetricsSeconds = 10;
// The most of the time that goes into measuring held-out losses.
constexpr double kHeldOutShare = 0.1;
// Kept back from the time limit for loading the program and for leaving.
constexpr double kExitSeconds = 0.7;
// Workers that were waiting for the learner have found it by then.
constexpr double kReconnectSeconds = 4;
constexpr absl::Duration kCrowdedTurn = absl::Milliseconds(250);
constexpr absl::Duration kLastGamesWait = absl::Seconds(2);

// Self-play has no need of more than half precision, in which a large network
// reaches the actors in half the time.
constexpr uint64_t kLeastBytesRounded = 2 << 20;

net::Model Rounded(net::Model model) {
  for (auto& [name, tensor] : model.tensors) {
    if (tensor.shape.size() < 2) continue;
    for (float& weight : tensor.values) weight = rpc::RoundToHalf(weight);
  }
  return model;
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

}  // namespace

Learner::Learner(LearnerOptions options)
    : options_(std::move(options)), folder_{options_.dir} {}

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
  SPAR_RETURN_IF_ERROR(CheckNotOwnParent(options));
  auto learner = absl::WrapUnique(new Learner(std::move(options)));
  SPAR_RETURN_IF_ERROR(ExplainFullDisk(learner->Open(stop)));
  learner->UpdatePace();
  SPAR_RETURN_IF_ERROR(learner->GrowIfDue());
  SPAR_RETURN_IF_ERROR(learner->TakeSnapshot());
  SPAR_RETURN_IF_ERROR(learner->OpenTrainerPool());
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
  encoding_ = game->encoding();
  if (options_.check_game) SPAR_RETURN_IF_ERROR(options_.check_game(game));
  SPAR_RETURN_IF_ERROR(CheckStagesFit(config_, options_.resources));
  SPAR_ASSIGN_OR_RETURN(const auto stored, database_->Candidates());
  SPAR_RETURN_IF_ERROR(OpenLineage(game, /*begun=*/!stored.empty()));
  SPAR_ASSIGN_OR_RETURN(
      const v1::Checkpoint start,
      FindStartingPoint(options_, config_, *game, stored, seed_));
  age_when_opened_ = start.seconds();
  usage_before_ =
      Usage{start.core_seconds(), start.gpu_seconds()} - ProcessUsage();
  time_limit_ = BudgetFor(options_, start);
  SPAR_ASSIGN_OR_RETURN(
      training_, Training::Resume(config_, start, options_.resources, seed_));
  SPAR_RETURN_IF_ERROR(
      resolved.CheckSizeFits(training_->architecture(), *game));
  SPAR_RETURN_IF_ERROR(LoadBorrowedGames(start, stop));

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
  RunCounters first;
  if (options_.fork && stored.empty()) {
    SPAR_RETURN_IF_ERROR(
        CopyWindow({*options_.fork}, folder_, config_.window()));
    SPAR_ASSIGN_OR_RETURN(first, CountersAtFork(folder_, start));
    SPAR_RETURN_IF_ERROR(WriteCheckpoint(folder_.checkpoint(), start));
  }

  SPAR_ASSIGN_OR_RETURN(
      auto log, GameLog::Open(FileSystem::Real(), folder_.games(), notify));
  const GameTotals totals = log->totals();
  const int64_t games = totals.games;
  const std::vector parents(lineage_.parents().begin(),
                            lineage_.parents().end());
  SPAR_RETURN_IF_ERROR(RecordStart(
      {options_, resolved, seed_, {start.seconds(), games}, parents},
      *database_));
  SPAR_ASSIGN_OR_RETURN(lineage_, database_->Lineage());
  SPAR_RETURN_IF_ERROR(OpenGate(start, first));
  // Damage at the very end of the log leaves no trace in the log itself.
  SPAR_ASSIGN_OR_RETURN(const int64_t seen, database_->GamesLastSeen());
  if (games < seen) {
    notify(absl::StrCat(folder_.games().string(), ": the log ends at game ",
                        games, ", but the run had reached ", seen));
  }
  // Without its checkpoint, a run does not know what allowance it has spent.
  if (start.trainer().empty())
    training_->Spend(
        SpentAfterForgoing(config_, 0, totals.trainable_positions));
  ingester_ =
      std::make_unique<GameIngester>(config_, game, std::move(log), *borrowed_,
                                     start.rejected_games(), notify);
  rollbacks_.emplace(Rollbacks::Parts{config_, folder_, *gate_, *training_,
                                      *ingester_, notify},
                     start);
  // A limit in flops is for experiments, whose settings must stay as they are.
  balance_.emplace(config_, encoding_,
                   /*may_deepen=*/std::isinf(options_.limits.flops));
  evaluations_at_start_ = EvaluationsSoFar();
  return borrowing_ ? absl::OkStatus()
                    : ingester_->Refill(rollbacks_->setbacks(), stop);
}

// Settles the seed and the parents.
absl::Status Learner::OpenLineage(const std::shared_ptr<const Game>& game,
                                  bool begun) {
  SPAR_ASSIGN_OR_RETURN(lineage_, database_->Lineage());
  const auto& starts = lineage_.starts();
  seed_ = options_.seed.value_or(starts.empty() ? std::random_device()()
                                                : starts.rbegin()->seed());
  if (begun) {
    SPAR_RETURN_IF_ERROR(CheckSameParents(options_, lineage_));
  } else {
    SPAR_ASSIGN_OR_RETURN(const auto parents,
                          FindParents(options_, config_.game()));
    lineage_.mutable_parents()->Assign(parents.begin(), parents.end());
  }
  borrowed_.emplace(ParentsOfKind(lineage_, kGamesFrom), folder_.dir, game,
                    options_.notify);
  return absl::OkStatus();
}

// Under a limit in steps, a run that has never played goes on without.
absl::Status Learner::LoadBorrowedGames(const v1::Checkpoint& start,
                                        const std::stop_token& stop) {
  if (ParentsOfKind(lineage_, kGamesFrom).empty()) return absl::OkStatus();
  if (start.borrowing_done()) {
    const RunFolder base = {lock_ == nullptr ? *options_.fork : folder_.dir};
    SPAR_ASSIGN_OR_RETURN(const GameTotals own,
                          GameLog::Count(FileSystem::Real(), base.games()));
    if (own.games > 0 || options_.limits.steps == RunLimits::kNone)
      return absl::OkStatus();
  }
  borrowing_ = actors_rest_ = true;
  return borrowed_->Load(config_, stop);
}

absl::Status Learner::OpenGate(const v1::Checkpoint& start,
                               const RunCounters& now) {
  SPAR_ASSIGN_OR_RETURN(
      gate_, Gate::Open(config_.gate(), folder_, *database_, model_cache_,
                        model_cache_.Add(start.model(), now.steps), now));
  SPAR_ASSIGN_OR_RETURN(BoutResults bouts,
                        database_->Bouts(config_.gate().visits()));
  rating_scheduler_ = std::make_unique<RatingScheduler>(
      config_, folder_, *database_, model_cache_, *gate_, std::move(bouts),
      options_.notify);
  return absl::OkStatus();
}

absl::Status Learner::OpenTrainerPool() {
  SPAR_ASSIGN_OR_RETURN(std::optional<net::Gpu> gpu,
                        net::FindGpu(options_.resources.device));
  trainers_ = std::make_unique<TrainerPool>(TrainerPool::Options{
      .training = config_.training(),
      .gpu = std::move(gpu),
      .draw = [this](int count,
                     Random& random) { return window().Sample(count, random); },
      .notify = options_.notify});
  training_->ShareWith(*trainers_);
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
                               .trainers = *trainers_,
                               .balance = *balance_,
                               .paused = paused_,
                               .actors_rest = actors_rest_,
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
  status.Update(Recover(training_->DismissTrainers()));
  // The last few steps may prove to have diverged only now.
  if (status.ok()) status = Recover(TakeSnapshot());
  if (status.ok()) status = MeasureHeldOut();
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
    UpdatePace();
    if (pace_.budget_used >= 1) break;
    SPAR_RETURN_IF_ERROR(Recover(BeginSelfPlayIfDue(stop)));
    SPAR_RETURN_IF_ERROR(ActOnVerdicts(stop));
    const bool milestone = std::exchange(at_milestone_, false);
    if (milestone) SPAR_RETURN_IF_ERROR(Recover(TakeSnapshot()));
    if (milestone || gate_->WantsCandidate(
                         Age(), EvaluationsSoFar() - evaluations_at_start_)) {
      SPAR_RETURN_IF_ERROR(Nominate());
    }
    const bool steps = !paused_ && MayStep(totals.trainable_positions);
    if (steps) {
      SPAR_RETURN_IF_ERROR(Recover(Step(budget, totals.trainable_positions)));
    } else {
      SPAR_RETURN_IF_ERROR(Recover(training_->Regroup()));
      ingester_->AwaitGames(totals.games, kPollInterval);
    }
    OfferToActors();
    SPAR_RETURN_IF_ERROR(Recover(KeepRecords()));
    MeasureBalance(steps);
  }
  return absl::OkStatus();
}

void Learner::UpdatePace() {
  const RunLimits& limits = options_.limits;
  const GameTotals totals = ingester_->totals();
  pace_ = pacer_.Update(
      {.seconds = Age() - time_limit_.start(),
       .seconds_kept_back =
           FinalGateSeconds(config_.gate(), limits, gate_->round_seconds()) +
           ClosingMatchSeconds(config_, limits.seconds),
       .totals = totals,
       .progress = training_->progress(),
       .flops_per_batch = training_->flops_per_batch(),
       .may_step = !borrowing_ && MayStep(totals.trainable_positions)});
  actors_rest_ = pace_.actors_rest || borrowing_;
  at_milestone_ |=
      pace_.milestone && (options_.milestones || std::isfinite(limits.flops));
}

void Learner::MeasureBalance(bool stepped) {
  const GameTotals totals = ingester_->totals();
  balance_->Update(
      {.seconds = SecondsOpen(),
       .games = totals.games,
       .trainable_positions = totals.trainable_positions,
       .samples = training_->progress().samples(),
       .seconds_awaiting_trainers = training_->seconds_awaiting_trainers(),
       .training_processes = training_->processes(),
       .paused = paused_,
       .training_idle = !stepped,
       .actors_idle = actors_rest_,
       .evaluators_idle = gate_->AwaitIdle(absl::ZeroDuration())});
}

bool Learner::MayStep(int64_t trainable) const {
  return window().positions() > 0 &&
         training_->progress().steps() < options_.limits.steps &&
         (borrowing_ || training_->MayStep(trainable));
}

absl::Status Learner::Step(CoreBudget& budget, int64_t trainable) {
  const int cores = CoresForStep(budget, trainable);
  const CoreBudget::Lease lease(budget, CoreBudget::Priority::kUrgent, cores);
  SPAR_RETURN_IF_ERROR(GrowIfDue());
  const auto spent = [this] { return training_->progress().spent_positions(); };
  if (pace_.forgo)
    training_->Spend(SpentAfterForgoing(config_, spent(), trainable));

  // Cores that are hard to come by are kept for a while.
  const absl::Time until =
      SteadyNow() +
      (cores > training_->cores() ? kCrowdedTurn : absl::ZeroDuration());
  do {
    const int64_t before = training_->progress().samples();
    SPAR_RETURN_IF_ERROR(training_->Step(window(), pace_.budget_used));
    // With trainers, a step may overdraw the allowance, and the next waits
    // longer.
    const double samples = training_->progress().samples() - before;
    if (!borrowing_)
      training_->Spend(spent() + (samples / config_.training().reuse()));
    UpdatePace();
  } while (SteadyNow() < until && pace_.budget_used < 1 && !at_milestone_ &&
           MayStep(trainable));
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

// With no limit in steps, borrowed positions get the samples that any would.
absl::Status Learner::BeginSelfPlayIfDue(const std::stop_token& stop) {
  if (!borrowing_ || options_.limits.steps != RunLimits::kNone ||
      static_cast<double>(training_->progress().samples()) <
          config_.training().reuse() *
              static_cast<double>(window().positions()))
    return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(MeasureHeldOut());
  SPAR_RETURN_IF_ERROR(TakeSnapshot());
  borrowing_ = false;
  borrowed_->Unload();
  const v1::MeanLosses held_out = training_->progress().held_out_losses();
  options_.notify(
      absl::StrFormat("going on by self-play, with held-out losses of %.3f for "
                      "the policy and %.3f for the value",
                      held_out.policy(), held_out.value()));
  SPAR_RETURN_IF_ERROR(ingester_->Refill(rollbacks_->setbacks(), stop));
  return SaveCheckpoint();
}

absl::Status Learner::MeasureHeldOut() {
  if (!borrowing_ || borrowed_->held_out().positions() == 0)
    return absl::OkStatus();
  const double began = SecondsOpen();
  SPAR_RETURN_IF_ERROR(training_->MeasureOn(borrowed_->held_out()));
  next_held_out_ = began + ((SecondsOpen() - began) / kHeldOutShare);
  return database_->AddHeldOutLosses(Counters(),
                                     training_->progress().held_out_losses());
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
  const int stage = StageAt(config_, encoding_, ingester_->totals());
  if (IsTooLateFor(config_, stage, pace_.budget_used) ||
      std::exchange(stage_, stage) == stage)
    return absl::OkStatus();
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

std::string Learner::Origin() const {
  const v1::TrainingProgress progress = training_->progress();
  return FormatProvenance({database_->run_id(), ingester_->totals().games,
                           progress.steps(), AgeOf(progress)});
}

absl::Status Learner::TakeSnapshot() {
  SPAR_ASSIGN_OR_RETURN(net::Model model, training_->Snapshot(window()));
  model.origin = Origin();
  const int64_t steps = training_->progress().steps();
  newest_ = model_cache_.Add(net::SerializeModel(model), steps);
  newest_for_actors_ =
      newest_->info.bytes() < kLeastBytesRounded
          ? newest_
          : model_cache_.Add(net::SerializeModel(Rounded(std::move(model))),
                             steps);
  OfferToActors();
  return absl::OkStatus();
}

void Learner::OfferToActors() {
  const v1::GateConfig& gate = config_.gate();
  const bool gated = gate.actors_get() == v1::GateConfig::BEST &&
                     ingester_->totals().games >= gate.newest_games();
  model_cache_.Offer(gated ? gate_->best() : newest_for_actors_);
}

absl::Status Learner::Nominate() {
  const int64_t steps = newest_->info.steps();
  if (std::exchange(nominated_steps_, steps) == steps) return absl::OkStatus();
  lock_->Confirm();
  SPAR_RETURN_IF_ERROR(gate_->Nominate(
      newest_, {Age(), ingester_->totals().games, steps, pace_.flops},
      DeriveSeed(~seed_, steps)));
  return PruneModels(config_.retention(), folder_, gate_->candidates());
}

RunCounters Learner::Counters() const {
  const GameTotals totals = ingester_->totals();
  const v1::TrainingProgress progress = training_->progress();
  return {Age(), totals.games, progress.steps(),
          totals.flops + progress.flops()};
}

Usage Learner::UsageSoFar() const {
  return usage_before_ + ProcessUsage() + workers_.usage();
}

// An estimate, in which a training sample costs three evaluations.
double Learner::EvaluationsSoFar() const {
  const GameTotals totals = ingester_->totals();
  const double simulations = config_.self_play().simulations();
  return totals.positions + (totals.trainable_positions * simulations) +
         balance_->extra_simulations() +
         (3.0 * training_->progress().samples());
}

absl::Status Learner::KeepRecords() {
  lock_->Confirm();
  SPAR_RETURN_IF_ERROR(ingester_->health());
  SPAR_RETURN_IF_ERROR(gate_->health());
  SPAR_RETURN_IF_ERROR(rating_scheduler_->health());
  const double now = SecondsOpen();
  if (now - last_metrics_ >= kMetricsSeconds) {
    SPAR_RETURN_IF_ERROR(PruneGames(config_, folder_, options_.notify));
    if (now >= next_held_out_) SPAR_RETURN_IF_ERROR(MeasureHeldOut());
    SPAR_RETURN_IF_ERROR(database_->AddMetrics(Describe()));
    last_metrics_ = SecondsOpen();
  }
  return now - last_checkpoint_ >= config_.training().checkpoint_seconds()
             ? SaveCheckpoint()
             : absl::OkStatus();
}

absl::Status Learner::SaveCheckpoint() {
  SPAR_ASSIGN_OR_RETURN(net::Model model, training_->Snapshot(window()));
  // A fork takes this for its first network.
  if (training_->progress().steps() > 0) model.origin = Origin();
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
  checkpoint.set_borrowing_done(!borrowing_ || checkpoint.progress().steps() >=
                                                   options_.limits.steps);
  const Usage usage = UsageSoFar();
  checkpoint.set_core_seconds(usage.core_seconds);
  checkpoint.set_gpu_seconds(usage.gpu_seconds);
  *checkpoint.mutable_balance() = DescribeRun().balance();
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
  absl::Status status = AwaitFinalVerdict(stop);
  if (status.ok()) status = AwaitClosingMatch(stop);
  if (status.ok()) status = SaveCheckpoint();
  return ExplainFullDisk(status);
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
  return absl::OkStatus();
}

absl::Status Learner::AwaitClosingMatch(const std::stop_token& stop) {
  const bool timed = std::isfinite(time_limit_.seconds());
  double seconds = ClosingMatchSeconds(
      config_, timed ? time_limit_.seconds() : SecondsOpen());
  if (seconds == 0 || !gate_->AwaitIdle(absl::ZeroDuration()))
    return absl::OkStatus();
  // What the gate has left over would go unused.
  if (timed) seconds = std::min(SecondsLeft() - kExitSeconds, 3 * seconds);
  const double deadline = SecondsOpen() + seconds;
  rating_scheduler_->BeginClosing();
  while (rating_scheduler_->IsClosing() && SecondsOpen() < deadline &&
         workers_.HasAny(v1::ROLE_EVALUATOR, Age()) &&
         SleepFor(kPollInterval, stop)) {
  }
  return rating_scheduler_->health();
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
  status.set_window_positions(window().positions());
  status.set_paused(paused_);
  status.set_trained(trained_);
  status.set_finished(finished_);
  status.set_borrowing(borrowing_);
  const Usage usage = UsageSoFar();
  status.set_core_seconds(usage.core_seconds);
  status.set_gpu_seconds(usage.gpu_seconds);
  status.set_target_reuse(config_.training().reuse());
  *status.mutable_lineage() = lineage_;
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
  status.set_training_processes(training_->processes());
  *status.mutable_balance() = balance_->balance();
  DescribeLimit(config_, status);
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
