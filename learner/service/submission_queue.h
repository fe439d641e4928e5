#ifndef SPAR_LEARNER_SERVICE_SUBMISSION_QUEUE_H_
#define SPAR_LEARNER_SERVICE_SUBMISSION_QUEUE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The SubmitGames calls that wait to be checked and stored. They hold no
// thread, and those that wait together are stored together, for one sync of
// the disk. Thread-safe.
class SubmissionQueue {
 public:
  using Requests = std::span<const v1::SubmitGamesRequest* const>;
  using Replies = std::vector<v1::SubmitGamesReply>;
  using Store = std::function<absl::StatusOr<Replies>(Requests)>;
  using Answer = std::function<void(absl::StatusOr<v1::SubmitGamesReply>)>;

  // The queue is full at either limit.
  struct Limits {
    int64_t bytes = 32 << 20;
    absl::Duration wait = absl::Seconds(10);
  };

  SubmissionQueue(Store store, int threads, Limits limits);
  ~SubmissionQueue() { Close(); }

  // Calls `answer` once, with kResourceExhausted at once if the queue is full.
  // The request must last until then.
  void Push(const v1::SubmitGamesRequest& request, Answer answer);

  // Answers the calls that wait, and all later ones, with kUnavailable.
  void Close();

  // Whether calls wait, or one of the latest shows that its sender has more.
  // `now` is by SteadyNow.
  bool HasBacklog(absl::Time now) const;

  // Fills in the status's queued_bytes and deferred_calls.
  void Describe(v1::RunStatus& status) const;

 private:
  struct Call {
    const v1::SubmitGamesRequest* request;
    Answer answer;
    int64_t bytes;
    absl::Time arrival;
  };

  absl::Status CheckRoom(const Call& call)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Waits for calls. Gives none once the queue is closed.
  std::vector<Call> TakeOldest();
  void Work();

  const Store store_;
  const Limits limits_;
  mutable absl::Mutex mutex_;
  std::deque<Call> calls_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t deferred_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time more_due_by_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_SUBMISSION_QUEUE_H_
