#ifndef SPAR_RPC_WORKER_COUNTS_H_
#define SPAR_RPC_WORKER_COUNTS_H_

#include <atomic>
#include <cstdint>

namespace spar::rpc {

// What one worker has done since it started, for its metrics. Thread-safe.
struct WorkerCounts {
  using Count = std::atomic<int64_t>;

  // Whether the learner answered the latest call.
  std::atomic<bool> connected = false;
  Count failed_calls = 0;
  Count models_fetched = 0;
  // Training steps behind the last of those.
  Count model_steps = 0;

  // An actor's. A game that is played waits in the outbox until it is stored or
  // rejected.
  Count evaluations = 0;
  Count games_played = 0;
  Count positions_played = 0;
  Count games_stored = 0;
  Count games_rejected = 0;

  // A trainer's.
  Count steps = 0;
  Count groups_joined = 0;

  // An evaluator's.
  Count gate_pairs = 0;
  Count rating_pairs = 0;
  Count verdicts = 0;
};

}  // namespace spar::rpc

#endif  // SPAR_RPC_WORKER_COUNTS_H_
