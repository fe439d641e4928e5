#ifndef SPAR_LEARNER_SERVICE_WORKER_REGISTRY_H_
#define SPAR_LEARNER_SERVICE_WORKER_REGISTRY_H_

#include <cstdint>
#include <map>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "base/usage.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The workers heard from lately, and what each has done. `now` is the run's age
// in seconds. Thread-safe.
class WorkerRegistry {
 public:
  // A worker that is silent for longer is absent, and later on forgotten.
  static constexpr double kTimeoutSeconds = 15;
  static constexpr double kMemorySeconds = 600;
  static constexpr int kAbsentListed = 100;

  struct Work {
    int64_t games = 0;
    int64_t positions = 0;
  };

  void RecordCall(const v1::Caller& caller, double now);
  void RecordWork(uint64_t worker, Work work, double now);

  void RecordRejections(uint64_t worker, const v1::SubmitGamesReply& reply);

  // Of the workers in other processes, between their first calls and their
  // last.
  Usage usage();

  // Of those that are present.
  int Count(v1::Role role, double now);
  bool HasAny(v1::Role role, double now) { return Count(role, now) > 0; }

  // Fills in the status's workers, and which of its anchors they can play.
  void Describe(double now, v1::RunStatus& status);

 private:
  struct Worker {
    bool IsPresent(double now) const;
    // Brings the status's rates up to `now`, with the work done by then.
    void Rate(Work work, double now);

    v1::Caller caller;
    v1::WorkerStatus status;
    Usage usage;  // The most that it has told of.
    double first_heard = 0;
    double last_heard = 0;
    // Sums in which older work counts for less, as of `summed_at`.
    double recent_games = 0;
    double recent_positions = 0;
    double summed_at = 0;
  };

  absl::Mutex mutex_;
  std::map<uint64_t, Worker> workers_ ABSL_GUARDED_BY(mutex_);
  Usage usage_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_WORKER_REGISTRY_H_
