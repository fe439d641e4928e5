#include "learner/monitoring/monitor.h"

#include <algorithm>
#include <optional>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/usage.h"
#include "learner/monitoring/metrics_server.h"
#include "learner/monitoring/status_report.h"
#include "learner/monitoring/tensorboard.h"

namespace spar::learner {

namespace {

// What a checkpoint holds falls back after a crash. As a counter it would seem
// to have been reset, and then to have gained its whole value at once.
void AddProgressMetrics(const v1::RunStatus& run, MetricList& list) {
  list.Counter("spar_run_games_total", "Games stored.", run.games());
  list.Counter("spar_run_positions_total", "Moves in the games stored.",
               run.positions());
  list.Gauge("spar_run_rejected_games", "Games rejected.",
             run.rejected_games());
  list.Gauge("spar_run_seconds", "Time for which learners have run.",
             run.seconds());
  list.Gauge("spar_run_flops", "Operations of self-play and training.",
             FlopsOf(run));
  list.Gauge("spar_run_steps", "Training steps.", run.steps());
  list.Gauge("spar_run_rollbacks",
             "Returns to earlier weights after training went wrong.",
             run.rollbacks());
  list.Gauge("spar_run_samples", "Samples trained on.", run.samples());
  list.Gauge("spar_run_window_positions", "Positions in the replay window.",
             run.window_positions());
  list.Gauge("spar_run_learning_rate", "The learning rate.",
             run.learning_rate());
  for (const auto& [head, loss] : NamedLosses(run.losses())) {
    list.Gauge("spar_run_loss", "Mean loss over the latest steps.", loss,
               {{"head", head}});
  }
}

void AddStrengthMetrics(const v1::RunStatus& run, MetricList& list) {
  list.Counter("spar_run_candidates_total", "Networks sent to the gate.",
               run.candidates());
  list.Counter("spar_run_promotions_total", "Networks that passed the gate.",
               run.promotions());
  list.Gauge("spar_run_elo", "The best network's lead over the first one.",
             run.elo());
  list.Gauge("spar_run_elo_error95", "Half the width of its 95% interval.",
             run.standing().to_first().error95());
  for (const v1::AnchorStatus& anchor : run.anchors()) {
    if (!anchor.has_standing()) continue;
    list.Gauge("spar_run_elo_over_anchor",
               "The best network's lead over an anchor.",
               -anchor.standing().to_best().elo(), {{"anchor", anchor.name()}});
  }
}

// Every cause has a sample, so that an alert on one sees it end.
void AddStallMetrics(const v1::RunStatus& run, MetricList& list) {
  for (int cause = 1; cause <= v1::Stall::Cause_MAX; ++cause) {
    if (!v1::Stall::Cause_IsValid(cause)) continue;
    const bool holds =
        run.stall().cause() == cause ||
        std::ranges::count(run.holdups(), cause, &v1::Stall::cause) > 0;
    list.Gauge(
        "spar_run_stalled", "1 while the run is stalled for this cause.",
        holds ? 1 : 0,
        {{"cause", absl::AsciiStrToLower(v1::Stall::Cause_Name(cause))}});
  }
}

void AddBalanceMetrics(const v1::RunStatus& run, MetricList& list) {
  const v1::Balance& balance = run.balance();
  for (const auto& [role, idle] : IdleShares(balance)) {
    list.Gauge("spar_run_limited_by", "1 for the role that limits the run.",
               role == LimitName(balance.limited_by()) ? 1 : 0,
               {{"role", role}});
    list.Gauge("spar_run_idle_share", "Of the time lately.", idle,
               {{"role", role}});
  }
  list.Gauge("spar_run_reuse", "Samples for each new position, lately.",
             balance.reuse());
  list.Gauge("spar_run_target_reuse", "The setting training.reuse.",
             run.target_reuse());
  list.Gauge("spar_run_supply",
             "What self-play could supply, over what training can use.",
             balance.supply());
  list.Gauge("spar_run_simulations", "In a full search of self-play.",
             balance.simulations());
  list.Gauge("spar_run_training_processes", "That take each step together.",
             run.training_processes());
}

void AddServiceMetrics(const v1::RunStatus& run, MetricList& list) {
  list.Gauge("spar_learner_paused", "1 while training is paused.",
             run.paused() ? 1 : 0);
  list.Gauge("spar_learner_queued_bytes",
             "Games that wait to be checked and stored.", run.queued_bytes());
  list.Counter("spar_learner_deferred_calls_total",
               "Batches of games that were told to come back later.",
               run.deferred_calls());
  list.Counter("spar_learner_refused_calls_total",
               "Calls without the right token.", run.refused_calls());
}

// Workers come and go in thousands, so only one at fault has its own series.
void AddWorkerMetrics(const v1::RunStatus& run, MetricList& list) {
  for (const v1::Role role :
       {v1::ROLE_ACTOR, v1::ROLE_TRAINER, v1::ROLE_EVALUATOR}) {
    list.Gauge("spar_run_workers", "Workers heard from lately.",
               CountWorkers(run, role), {{"role", RoleName(role)}});
  }
  for (const auto* workers : {&run.workers(), &run.absent_workers()}) {
    for (const v1::WorkerStatus& worker : *workers) {
      if (worker.rejected_games() == 0) continue;
      list.Gauge("spar_run_sender_rejected_games",
                 "Games of one actor that this learner has rejected.",
                 worker.rejected_games(),
                 {{"id", absl::StrFormat("%016x", worker.id())},
                  {"name", worker.name()}});
    }
  }
}

void AddConnectionMetrics(const std::string& role,
                          const rpc::WorkerCounts& counts, MetricList& list) {
  const MetricList::Labels labels = {{"role", role}};
  list.Gauge("spar_worker_connected",
             "1 if the learner answered the latest call.",
             counts.connected ? 1 : 0, labels);
  list.Counter("spar_worker_failed_calls_total",
               "Calls that had to be repeated.", counts.failed_calls, labels);
  list.Counter("spar_worker_models_fetched_total",
               "Networks fetched from the learner.", counts.models_fetched,
               labels);
}

void AddProcessMetrics(int threads, MetricList& list) {
  list.Gauge("spar_threads", "Cores that this process works on.", threads);
  list.Counter("process_cpu_seconds_total", "User and system CPU time.",
               ProcessUsage().core_seconds);
  if (const std::optional<int64_t> bytes = ResidentBytes())
    list.Gauge("process_resident_memory_bytes", "Resident memory.", *bytes);
}

void AddActorMetrics(const rpc::WorkerCounts& counts, MetricList& list) {
  AddConnectionMetrics("actor", counts, list);
  // Read in this order, the games that were answered never outnumber the rest.
  const int64_t stored = counts.games_stored;
  const int64_t rejected = counts.games_rejected;
  const int64_t played = counts.games_played;
  list.Counter("spar_actor_evaluations_total", "Positions sent to the network.",
               counts.evaluations);
  list.Counter("spar_actor_games_total", "Games finished.", played);
  list.Counter("spar_actor_positions_total", "Moves in the games finished.",
               counts.positions_played);
  list.Counter("spar_actor_stored_games_total",
               "Games that the learner has acknowledged as on disk.", stored);
  list.Counter("spar_actor_rejected_games_total",
               "Games that the learner has rejected.", rejected);
  list.Gauge("spar_actor_outbox_games",
             "Finished games that wait for the learner's answer.",
             played - stored - rejected);
  list.Gauge("spar_actor_model_steps",
             "Training steps behind the network last fetched.",
             counts.model_steps);
}

void AddTrainerMetrics(const rpc::WorkerCounts& counts, MetricList& list) {
  AddConnectionMetrics("trainer", counts, list);
  list.Counter("spar_trainer_steps_total", "Training steps taken part in.",
               counts.steps);
  list.Counter("spar_trainer_groups_total",
               "Times that it has connected to the other trainers.",
               counts.groups_joined);
}

void AddEvaluatorMetrics(const rpc::WorkerCounts& counts, MetricList& list) {
  AddConnectionMetrics("evaluator", counts, list);
  const auto add_pairs = [&list](const char* purpose, int64_t pairs) {
    list.Counter("spar_evaluator_pairs_total", "Pairs of games reported.",
                 pairs, {{"purpose", purpose}});
  };
  add_pairs("gate", counts.gate_pairs);
  add_pairs("rating", counts.rating_pairs);
  list.Counter("spar_evaluator_verdicts_total",
               "Verdicts that the learner has accepted.", counts.verdicts);
}

}  // namespace

void AddLearnerMetrics(const v1::RunStatus& run, MetricList& list) {
  list.Gauge("spar_run_info", "Always 1.", 1,
             {{"game", run.game()}, {"run_id", run.run_id()}});
  AddProgressMetrics(run, list);
  AddStrengthMetrics(run, list);
  AddStallMetrics(run, list);
  AddBalanceMetrics(run, list);
  AddServiceMetrics(run, list);
  AddWorkerMetrics(run, list);
}

Monitor::Monitor() = default;
Monitor::~Monitor() = default;

absl::StatusOr<std::unique_ptr<Monitor>> Monitor::Start(
    const MonitorOptions& options) {
  auto monitor = absl::WrapUnique(new Monitor());
  if (!options.metrics.empty()) {
    const auto collect = [options](MetricList& list) {
      AddProcessMetrics(options.threads, list);
      if (options.learner) AddLearnerMetrics(options.learner(), list);
      if (options.actor) AddActorMetrics(*options.actor, list);
      if (options.trainer) AddTrainerMetrics(*options.trainer, list);
      if (options.evaluator) AddEvaluatorMetrics(*options.evaluator, list);
    };
    SPAR_ASSIGN_OR_RETURN(monitor->server_,
                          MetricsServer::Start(options.metrics, collect));
    options.log("metrics at " + monitor->server_->url());
  }
  if (options.learner) {
    monitor->recorder_ = std::make_unique<RunRecorder>(
        options.run_dir / "tensorboard", options.learner, options.log);
  }
  return monitor;
}

}  // namespace spar::learner
