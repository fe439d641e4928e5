#ifndef SPAR_LEARNER_ROSTER_H_
#define SPAR_LEARNER_ROSTER_H_

#include <cstdint>
#include <map>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "proto/service.pb.h"

namespace spar {

// The workers heard from lately. `now` is the run's age in seconds.
// Thread-safe.
class Roster {
 public:
  // A worker that is silent for longer is taken to be gone.
  static constexpr double kPatienceSeconds = 15;

  void Hear(const v1::Caller& caller, double now);
  // Credits a worker with the games that it has just submitted.
  void Credit(uint64_t worker, const v1::SubmitGamesReply& reply);

  bool HasAny(v1::Role role, double now);
  // Fills in the status's workers, and which of its anchors they can play.
  void Describe(double now, v1::RunStatus& status);

 private:
  struct Worker {
    v1::Caller caller;
    v1::WorkerStatus status;
    double last_heard = 0;
  };

  void ForgetSilent(double now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  std::map<uint64_t, Worker> workers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar

#endif  // SPAR_LEARNER_ROSTER_H_
