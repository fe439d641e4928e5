#ifndef SPAR_EVALUATOR_MATCH_WORKER_H_
#define SPAR_EVALUATOR_MATCH_WORKER_H_

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/core_budget.h"
#include "base/task_group.h"
#include "evaluator/anchors.h"
#include "evaluator/match/match.h"
#include "net/backends/select/load_network.h"
#include "rpc/connection.h"

namespace spar::evaluator {

// What an evaluator's workers share, once it has joined a run.
struct RunContext {
  rpc::Connection& learner;
  CoreBudget& budget;
  std::shared_ptr<const Game> game;
  net::BackendOptions backend;
};

// Pairs that the learner wants played, for its gate or for its ratings.
struct Assignment {
  v1::ModelInfo player;
  v1::ModelInfo opponent;
  std::optional<Anchor> anchor = std::nullopt;  // Plays in place of `opponent`.
  int visits = 0;
  std::vector<int64_t> pairs;  // Their numbers.
  MatchOptions options;        // The worker sets the budget and the priority.
};

// Plays assignments, and keeps the learner's networks that it used last. For
// one thread.
class MatchWorker {
 public:
  // Is given each pair, also as the learner hears of it, one call at a time.
  // Returns whether to begin more pairs.
  using PairSink = absl::FunctionRef<bool(const PairReport&, v1::PairResult)>;

  MatchWorker(const RunContext& run, CoreBudget::Priority priority,
              int networks_kept)
      : run_(run), priority_(priority), networks_kept_(networks_kept) {}

  // Fetches the networks, and plays with the calling thread as the first of the
  // match's. `watch` runs beside the games, and whichever ends first stops the
  // other. kNotFound if the learner no longer has a model.
  absl::Status Play(const Assignment& assignment, PairSink on_pair,
                    const Task& watch, const std::stop_token& stop);

  // Whether the last network does its work outside the calling thread.
  bool asynchronous() const {
    return !networks_.empty() && networks_.front().second->asynchronous();
  }

 private:
  using Entry = std::pair<uint64_t, std::shared_ptr<const net::Network>>;

  absl::StatusOr<std::shared_ptr<const engine::Player>> PlayerOf(
      const v1::ModelInfo& info, int visits, const std::stop_token& stop);
  absl::Status Fetch(const v1::ModelInfo& info, const std::stop_token& stop);

  const RunContext& run_;
  const CoreBudget::Priority priority_;
  const int networks_kept_;
  std::list<Entry> networks_;  // By ID, the latest first.
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_WORKER_H_
