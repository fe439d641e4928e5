#ifndef SPAR_LEARNER_OPEN_RUN_H_
#define SPAR_LEARNER_OPEN_RUN_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/gating/gate.h"
#include "learner/monitoring/holdups.h"
#include "learner/options.h"
#include "learner/ratings/rating_scheduler.h"
#include "learner/service/game_ingester.h"
#include "learner/service/model_cache.h"
#include "learner/service/worker_registry.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"
#include "learner/storage/run_lock.h"
#include "learner/training/training.h"

namespace spar::learner {

// A run that this process has locked and read: the parts that the training loop
// and the service share.
struct OpenRun {
  // Creates the run or resumes it. Bad options are refused before anything is
  // written. A stop cuts short the refilling of the window.
  static absl::StatusOr<std::unique_ptr<OpenRun>> Open(
      const LearnerOptions& options, const std::stop_token& stop);

  double SecondsOpen() const;
  // The seconds for which any learner has run it.
  double Age() const { return age_when_opened + SecondsOpen(); }
  // Those that have gone since the time limit began.
  double SecondsSpent() const { return Age() - budget.start(); }

  v1::RunStatus Describe();

  std::chrono::steady_clock::time_point opened =
      std::chrono::steady_clock::now();
  double age_when_opened = 0;
  uint64_t seed = 0;
  RunFolder folder;
  v1::Config config;
  std::vector<v1::Setback> setbacks;  // For the thread that trains.
  v1::TimeBudget budget;              // Infinite if there is no limit.

  std::unique_ptr<RunLock> lock;
  std::unique_ptr<RunDatabase> database;
  std::unique_ptr<GameIngester> ingester;
  std::unique_ptr<Training> training;
  ModelCache model_cache;
  std::unique_ptr<Gate> gate;
  std::unique_ptr<RatingScheduler> rating_scheduler;
  WorkerRegistry registry;
  Holdups holdups;
  std::atomic<bool> paused = false;
  std::atomic<bool> trained = false;  // Only the final match is left.
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_OPEN_RUN_H_
