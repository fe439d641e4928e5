#ifndef SPAR_LEARNER_LEARNER_H_
#define SPAR_LEARNER_LEARNER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "base/clock.h"
#include "base/core_budget.h"
#include "base/usage.h"
#include "learner/gating/gate.h"
#include "learner/monitoring/stall.h"
#include "learner/options.h"
#include "learner/ratings/rating_scheduler.h"
#include "learner/resolved_config.h"
#include "learner/service/game_ingester.h"
#include "learner/service/model_cache.h"
#include "learner/service/server.h"
#include "learner/service/worker_registry.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"
#include "learner/storage/run_lock.h"
#include "learner/training/balance_meter.h"
#include "learner/training/borrowed_games.h"
#include "learner/training/contention.h"
#include "learner/training/pacer.h"
#include "learner/training/rollbacks.h"
#include "learner/training/trainer_pool.h"
#include "learner/training/training.h"

namespace spar::learner {

// Owns a run folder, serves its workers for as long as it exists, and trains on
// their games. Any thread may call the const functions.
class Learner {
 public:
  // Creates the run or resumes it, and starts to listen. Bad options are
  // refused before anything is written. A stop cuts short the refilling of the
  // window.
  static absl::StatusOr<std::unique_ptr<Learner>> Start(
      LearnerOptions options, const std::stop_token& stop);
  ~Learner();

  // Trains, as urgent work within the budget, until `stop` or until a limit is
  // so near that only the final match fits. Ends with a checkpoint.
  absl::Status Train(CoreBudget& budget, const std::stop_token& stop);

  // Makes the weights that Train left a candidate, and waits for its verdict
  // while the limits allow and there is an evaluator. Then the best network
  // plays the one from halfway through the run.
  absl::Status GateFinalWeights(const std::stop_token& stop);

  // A scheduler stops all roles at once. If actors of other processes are
  // present, this gives them a moment to hand in their games, and longer while
  // there is a backlog.
  void AwaitLastGames(int own_actors) const;

  // Whether it trains on other runs' games alone, and wants none of its own.
  bool borrowing() const { return borrowing_; }
  uint64_t seed() const { return seed_; }
  // Where workers find it, as HOST:PORT.
  const std::string& address() const { return address_; }
  v1::RunStatus Describe() const;
  // Of the time limit; infinite if there is none.
  double SecondsLeft() const;

 private:
  explicit Learner(LearnerOptions options);

  absl::StatusOr<ResolvedConfig> LockAndResolve(const std::stop_token& stop);
  absl::Status Open(const std::stop_token& stop);
  absl::Status OpenLineage(const std::shared_ptr<const Game>& game, bool begun);
  absl::Status LoadBorrowedGames(const v1::Checkpoint& start,
                                 const std::stop_token& stop);
  absl::Status OpenGate(const v1::Checkpoint& start, const RunCounters& now);
  absl::Status OpenTrainerPool();
  absl::Status Listen();

  absl::Status TrainUntilDone(CoreBudget& budget, const std::stop_token& stop);
  void UpdatePace();
  void MeasureBalance(bool stepped);
  bool MayStep(int64_t trainable) const;
  absl::Status Step(CoreBudget& budget, int64_t trainable);
  int CoresForStep(const CoreBudget& budget, int64_t trainable);
  absl::Status BeginSelfPlayIfDue(const std::stop_token& stop);
  absl::Status MeasureHeldOut();
  absl::Status ActOnVerdicts(const std::stop_token& stop);
  // Rolls back if training has diverged, and otherwise passes the status on.
  absl::Status Recover(absl::Status status);
  absl::Status GrowIfDue();
  std::string Origin() const;
  absl::Status TakeSnapshot();
  void OfferToActors();
  absl::Status Nominate();
  absl::Status KeepRecords();
  absl::Status SaveCheckpoint();
  absl::Status AwaitFinalVerdict(const std::stop_token& stop);
  absl::Status AwaitClosingMatch(const std::stop_token& stop);

  // All of the status but the server's load.
  v1::RunStatus DescribeRun() const;
  RunCounters Counters() const;
  Usage UsageSoFar() const;
  // That training draws from.
  const ReplayWindow& window() const {
    return borrowing_ ? borrowed_->loaded() : ingester_->window();
  }
  double EvaluationsSoFar() const;
  double SecondsOpen() const {
    return absl::ToDoubleSeconds(SteadyNow() - opened_);
  }
  // The seconds for which any learner has run it.
  double Age() const { return age_when_opened_ + SecondsOpen(); }

  const LearnerOptions options_;
  const RunFolder folder_;

  // Set while it starts.
  uint64_t seed_ = 0;
  v1::Lineage lineage_;
  Usage usage_before_;  // The run's, less this process's.
  v1::Config config_;
  Encoding encoding_;
  absl::Time opened_ = SteadyNow();
  double age_when_opened_ = 0;
  v1::TimeBudget time_limit_;  // Infinite if there is none.
  std::string address_;

  // Each may refer to those above it.
  std::unique_ptr<RunLock> lock_;
  std::unique_ptr<RunDatabase> database_;
  std::optional<BorrowedGames> borrowed_;
  std::unique_ptr<GameIngester> ingester_;
  std::unique_ptr<TrainerPool> trainers_;
  std::unique_ptr<Training> training_;
  std::optional<BalanceMeter> balance_;
  ModelCache model_cache_;
  std::unique_ptr<Gate> gate_;
  std::unique_ptr<RatingScheduler> rating_scheduler_;
  std::optional<Rollbacks> rollbacks_;
  mutable WorkerRegistry workers_;
  mutable ShortageDetector shortages_;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> borrowing_ = false;
  std::atomic<bool> actors_rest_ = false;
  std::atomic<bool> trained_ = false;   // Only the final match is left.
  std::atomic<bool> finished_ = false;  // The limit is used up.
  std::unique_ptr<Server> server_;

  // For the thread that trains.
  Pacer pacer_{config_, options_.limits};
  Pacer::Pace pace_;
  bool at_milestone_ = false;  // Until its network is stored.
  SharedModel newest_;
  SharedModel newest_for_actors_;
  Contention contention_;
  bool told_of_crowding_ = false;
  int stage_ = -1;  // The last one that the network was asked to grow to.
  int64_t nominated_steps_ = -1;
  double evaluations_at_start_ = 0;
  double last_checkpoint_ = 0;
  double last_metrics_ = 0;
  double next_held_out_ = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_LEARNER_H_
