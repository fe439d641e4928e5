#ifndef SPAR_LEARNER_STORAGE_RUN_LOCK_H_
#define SPAR_LEARNER_STORAGE_RUN_LOCK_H_

#include <memory>
#include <stop_token>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/notify.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

struct LockTiming {
  // A lease that has not been renewed for so long is a dead learner's.
  absl::Duration lease = absl::Seconds(30);
  // The longest wait for a file server to give up a dead node's lock.
  absl::Duration timeout = absl::Minutes(5);
};

// The sole right to write a run folder. It is an fcntl lock and, as those do
// not reach across the nodes of every file system, a lease: an empty file whose
// name says who holds it, and whose time the holder keeps renewing.
// Thread-safe.
class RunLock {
 public:
  // Makes and tidies the folder. Refuses one whose learner shows signs of life,
  // and waits for the lock and lease of one that shows none.
  static absl::StatusOr<std::unique_ptr<RunLock>> Take(
      const RunFolder& folder, const Notify& notify = [](std::string_view) {},
      const std::stop_token& stop = {}, const LockTiming& timing = {});

  // Whether a learner holds it. This writes nothing.
  static bool IsHeld(const RunFolder& folder);

  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

  // Call it before writing. If the process has been suspended and another
  // learner has taken over, it ends the process: even an orderly stop would
  // write over that one's work.
  void Confirm();

 private:
  RunLock(RunFolder folder, Notify notify, LockTiming timing);

  absl::Status Acquire(const std::stop_token& stop);
  absl::Status BeginLease();
  // Takes the fcntl lock if it can. A file system that has none is never
  // locked.
  bool IsLockedByAnother() const;

  const RunFolder folder_;
  const Notify notify_;
  const LockTiming timing_;
  int descriptor_ = -1;
  Path lease_;

  absl::Mutex mutex_;
  absl::Duration renewed_ ABSL_GUARDED_BY(mutex_);  // Since the machine booted.
  std::jthread renewer_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_RUN_LOCK_H_
