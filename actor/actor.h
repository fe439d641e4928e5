#ifndef SPAR_ACTOR_ACTOR_H_
#define SPAR_ACTOR_ACTOR_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/core_budget.h"
#include "net/backends/select/load_network.h"
#include "rpc/credentials.h"
#include "rpc/transport.h"
#include "rpc/worker_counts.h"

namespace spar::actor {

struct ActorOptions {
  std::string learner;  // HOST:PORT, or @FILE for a file that holds that.
  std::optional<rpc::Credentials> credentials;
  net::BackendOptions backend;
  std::optional<int> threads;  // By default, one for each core of the budget.
  // Mixed with what tells this actor from the run's others, past and present.
  std::optional<uint64_t> seed;
  // Self-play pauses once this much waits for the learner.
  int64_t outbox_bytes = 128 << 20;
  // After a stop, how long it tries to hand in its last games.
  absl::Duration grace = rpc::kLongestShutdown;
  bool log_acknowledgements = false;
  // Is told of connections made and lost. Several threads call it.
  std::function<void(std::string_view)> log = [](std::string_view) {};
  std::shared_ptr<rpc::WorkerCounts> counts =
      std::make_shared<rpc::WorkerCounts>();
};

// Plays games for a learner, as background work within the budget.
// It waits for a learner that is not there. On `stop` it hands in the games
// that are finished, so stop the learner only after this has returned.
absl::Status RunActor(const ActorOptions& options, CoreBudget& budget,
                      std::stop_token stop);

}  // namespace spar::actor

#endif  // SPAR_ACTOR_ACTOR_H_
