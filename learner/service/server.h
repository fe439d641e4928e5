#ifndef SPAR_LEARNER_SERVICE_SERVER_H_
#define SPAR_LEARNER_SERVICE_SERVER_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "learner/gating/gate.h"
#include "learner/options.h"
#include "learner/ratings/rating_scheduler.h"
#include "learner/service/game_ingester.h"
#include "learner/service/worker_registry.h"
#include "learner/storage/run_lock.h"
#include "learner/training/balance_meter.h"
#include "learner/training/trainer_pool.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Serves service.proto for a run, until it is destroyed. Thread-safe.
class Server {
 public:
  // Of the run. They must outlast the server.
  struct Parts {
    const v1::Config& config;
    const std::string& run_id;
    RunLock& lock;
    GameIngester& ingester;
    const ModelCache& model_cache;  // It must have a model on offer.
    Gate& gate;
    RatingScheduler& rating_scheduler;
    WorkerRegistry& workers;
    TrainerPool& trainers;
    const BalanceMeter& balance;
    std::atomic<bool>& paused;
    const std::atomic<bool>& actors_rest;
    std::function<double()> age;  // In seconds.
    std::function<v1::RunStatus()> describe;
  };

  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const LearnerOptions& options, const Parts& run);

  virtual ~Server() = default;

  virtual int port() const = 0;
  // Fills in the status's counts of queued bytes and of calls turned away.
  virtual void DescribeLoad(v1::RunStatus& status) const = 0;
  // Whether games wait to be stored, here or with the actors.
  virtual bool HasBacklog() const = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_SERVER_H_
