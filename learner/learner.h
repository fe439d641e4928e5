#ifndef SPAR_LEARNER_LEARNER_H_
#define SPAR_LEARNER_LEARNER_H_

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "base/core_budget.h"
#include "learner/options.h"
#include "learner/training/contention.h"
#include "learner/training/rollbacks.h"
#include "proto/service.pb.h"

namespace spar::learner {

struct ModelFile;
struct OpenRun;
class Server;

// Owns a run folder, serves its workers for as long as it exists, and trains on
// their games. Any thread may call the const functions.
class Learner {
 public:
  // Creates the run or resumes it, and starts to listen.
  static absl::StatusOr<std::unique_ptr<Learner>> Start(
      LearnerOptions options, const std::stop_token& stop);
  ~Learner();

  // Trains, as urgent work within the budget, until `stop` or until a limit is
  // so near that only the final match fits. Ends with a checkpoint.
  absl::Status Train(CoreBudget& budget, const std::stop_token& stop);

  // Makes the weights that Train left a candidate, and waits for its verdict
  // while the limits allow and there is an evaluator.
  absl::Status GateFinalWeights(const std::stop_token& stop);

  // A scheduler stops all roles at once. If actors of other processes are
  // present, this gives them a moment to hand in their games, and longer while
  // there is a backlog.
  void AwaitLastGames(int own_actors) const;

  // Where workers find it, as HOST:PORT.
  const std::string& address() const { return address_; }
  v1::RunStatus Describe() const;
  // Of the time limit; infinite if there is none.
  double SecondsLeft() const;

 private:
  Learner(LearnerOptions options, std::unique_ptr<OpenRun> run);

  absl::Status TrainUntilDone(CoreBudget& budget, const std::stop_token& stop);
  absl::Status Step(CoreBudget& budget, int64_t trainable, double budget_used);
  int CoresForStep(const CoreBudget& budget, int64_t trainable);
  absl::Status HeedGate(const std::stop_token& stop);
  // Rolls back if training has diverged, and otherwise passes the status on.
  absl::Status Recover(absl::Status status);
  absl::Status GrowIfDue();
  absl::Status TakeSnapshot();
  void OfferToActors();
  absl::Status Nominate();
  absl::Status KeepRecords();
  absl::Status SaveCheckpoint();
  absl::Status AwaitFinalVerdict(const std::stop_token& stop);
  double EvaluationsSoFar() const;

  const LearnerOptions options_;
  const std::unique_ptr<OpenRun> run_;
  std::unique_ptr<Server> server_;
  std::string address_;

  std::shared_ptr<const ModelFile> newest_;
  Rollbacks rollbacks_;
  Contention contention_;
  bool told_of_crowding_ = false;
  bool finished_ = false;  // The time limit is used up.
  int stage_ = -1;  // The last one that the network was asked to grow to.
  int64_t nominated_steps_ = -1;
  double evaluations_at_start_ = 0;
  double last_checkpoint_ = 0;
  double last_metrics_ = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_LEARNER_H_
