#ifndef SPAR_EVALUATOR_FETCHED_NETWORKS_H_
#define SPAR_EVALUATOR_FETCHED_NETWORKS_H_

#include <cstdint>
#include <list>
#include <memory>
#include <stop_token>
#include <utility>

#include "absl/status/statusor.h"
#include "base/core_budget.h"
#include "engine/players/player.h"
#include "net/backends/select/load_network.h"
#include "rpc/connection.h"

namespace spar::evaluator {

// What the parts of an evaluator share, once it has joined a run.
struct Workplace {
  rpc::Connection& learner;
  CoreBudget& budget;
  std::shared_ptr<const Game> game;
  net::BackendOptions backend;
};

// The learner's networks that were used last, ready to play. For one thread.
class FetchedNetworks {
 public:
  FetchedNetworks(const Workplace& place, CoreBudget::Priority priority,
                  int capacity)
      : place_(place), priority_(priority), capacity_(capacity) {}

  // kNotFound if the learner no longer has the model.
  absl::StatusOr<std::unique_ptr<engine::Player>> PlayerOf(
      const v1::ModelInfo& info, int visits, const std::stop_token& stop);

  // Whether the last one does its work outside the calling thread.
  bool asynchronous() const;

 private:
  using Entry = std::pair<uint64_t, std::shared_ptr<const net::Network>>;

  absl::Status Fetch(const v1::ModelInfo& info, const std::stop_token& stop);

  const Workplace& place_;
  const CoreBudget::Priority priority_;
  const int capacity_;
  std::list<Entry> networks_;  // By ID, the latest first.
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_FETCHED_NETWORKS_H_
