#include <string>

#include "learner/monitoring/role_metrics.h"

namespace spar {
namespace {

void AddConnectionMetrics(const std::string& role, const WorkerCounts& counts,
                          MetricList& list) {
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

}  // namespace

void AddActorMetrics(const WorkerCounts& counts, MetricList& list) {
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

void AddEvaluatorMetrics(const WorkerCounts& counts, MetricList& list) {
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

}  // namespace spar
