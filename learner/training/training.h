#ifndef SPAR_LEARNER_TRAINING_TRAINING_H_
#define SPAR_LEARNER_TRAINING_TRAINING_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "base/random.h"
#include "learner/options.h"
#include "learner/training/replay_window.h"
#include "learner/training/trainer_pool.h"
#include "net/training/trainer.h"
#include "proto/storage.pb.h"

namespace spar::learner {

// The network in training, and its schedule. For one thread at a time, except
// that any may call progress() and processes().
class Training {
 public:
  // Starts from the checkpoint's model, with a new optimiser and a warm-up if
  // it has no trainer's state.
  static absl::StatusOr<std::unique_ptr<Training>> Resume(
      v1::Config config, const v1::Checkpoint& checkpoint,
      const TrainingResources& resources, uint64_t seed);

  // From now on, steps are taken with the pool's trainers. It must outlast
  // this.
  void ShareWith(TrainerPool& pool) { pool_ = &pool; }
  // Takes in the trainers that have connected, and lets go of those that have
  // left. A step does so too.
  absl::Status Regroup();
  // Goes on alone for good.
  absl::Status DismissTrainers();
  // That take each step, this one among them.
  int processes() const { return processes_; }
  double seconds_awaiting_trainers() const;

  // Whether so many trainable positions in the run allow another step.
  bool MayStep(int64_t trainable) const;
  // Trains on one batch for each process. If one of them fails, there is no
  // step and no error. A GPU is still at work when this returns, and a later
  // call gives its error.
  absl::Status Step(const ReplayWindow& window, double budget_used);
  // Sets the trainable positions whose allowance is spent. There is no step
  // until the run has more than those.
  void Spend(double positions);

  // Sets the progress's held-out losses, from the same positions each time.
  absl::Status MeasureOn(const ReplayWindow& held_out);

  // Goes on with a larger network that starts out as the averaged one. If the
  // network cannot grow to that, it stays and the result is InvalidArgument.
  absl::Status Grow(const net::Architecture& larger);

  // Whether a call has failed as the loss or the weights were out of bounds.
  // Until RollBack, there are then no snapshots.
  bool diverged() const { return !divergence_.ok(); }
  // Goes back to the checkpoint's weights, with a warm-up. The counters go on.
  absl::Status RollBack(const v1::Checkpoint& checkpoint);

  // A factor of at most 1 on the learning rate. It is not saved.
  float rate_share() const { return rate_share_; }
  void set_rate_share(float share) { rate_share_ = share; }

  // The averaged weights, with probe positions from the window if it has any.
  absl::StatusOr<net::Model> Snapshot(const ReplayWindow& window);
  absl::StatusOr<std::string> SaveTrainer();

  // That a step keeps busy.
  int cores() const {
    return trainer_->CoresFor(config_.training().batch_size());
  }
  const net::Architecture& architecture() const { return architecture_; }
  double flops_per_batch() const { return flops_per_batch_; }
  v1::TrainingProgress progress() const;

 private:
  Training(v1::Config config, const TrainingResources& resources,
           v1::TrainingProgress progress, uint64_t seed);

  absl::Status Adopt(const net::Model& model);
  absl::Status Load(const v1::Checkpoint& checkpoint);
  absl::Status CollectAllBut(int steps);
  absl::Status CheckLosses(const net::Losses& losses) const;
  absl::StatusOr<net::Model> SoundAverage();
  void RestartWarmUp();
  void SetGroup(std::shared_ptr<net::ProcessGroup> group);
  absl::Status LeaveIfBroken(absl::Status status);

  const v1::Config config_;
  const net::TrainerOptions options_;
  Random random_;
  net::Architecture architecture_;
  double flops_per_batch_ = 0;
  std::unique_ptr<net::Trainer> trainer_;
  std::deque<int64_t> under_way_;  // Steps, by their number in the stage.
  bool has_stepped_ = false;       // Since the weights were loaded.
  absl::Status divergence_;
  float rate_share_ = 1;
  float ignorant_loss_ = 0;  // Of a network that knows nothing.

  TrainerPool* pool_ = nullptr;
  std::shared_ptr<net::ProcessGroup> group_;
  bool group_started_ = false;  // Its trainers have the present weights.
  std::atomic<int> processes_ = 1;
  absl::Duration awaited_;  // In earlier groups.

  mutable absl::Mutex mutex_;
  v1::TrainingProgress progress_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_TRAINING_H_
