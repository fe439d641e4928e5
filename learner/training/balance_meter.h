#ifndef SPAR_LEARNER_TRAINING_BALANCE_METER_H_
#define SPAR_LEARNER_TRAINING_BALANCE_METER_H_

#include <cstdint>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "base/encoding.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Measures how self-play and training keep up with each other, over periods of
// some seconds. While actors play more than training can use, it deepens their
// searches. Thread-safe.
class BalanceMeter {
 public:
  struct Reading {
    double seconds = 0;
    int64_t games = 0;
    int64_t trainable_positions = 0;
    int64_t samples = 0;
    double seconds_awaiting_trainers = 0;
    int training_processes = 1;

    // Since the reading before.
    bool paused = false;
    bool training_idle = false;
    bool actors_idle = false;
    bool evaluators_idle = false;
  };

  // The config must outlive it.
  BalanceMeter(const v1::Config& config, const Encoding& encoding,
               bool may_deepen);

  void Update(const Reading& now);

  // Without its verdict.
  v1::Balance balance() const;
  // That full searches should have from now on.
  int simulations() const;
  // That they have had so far beyond those of the config.
  double extra_simulations() const;

 private:
  struct Period {
    Reading first;
    // By a pause, or by trainers that came or went.
    bool disturbed = false;
    // In seconds.
    double training_idle = 0;
    double actors_idle = 0;
    double evaluators_idle = 0;
  };

  void Close(const Period& period, const Reading& last)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const v1::Config& config_;
  const Encoding encoding_;
  const double most_simulations_;

  mutable absl::Mutex mutex_;
  std::optional<Period> period_ ABSL_GUARDED_BY(mutex_);
  double last_seconds_ ABSL_GUARDED_BY(mutex_) = 0;
  double simulations_ ABSL_GUARDED_BY(mutex_);
  double extra_simulations_ ABSL_GUARDED_BY(mutex_) = 0;
  v1::Balance balance_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_BALANCE_METER_H_
