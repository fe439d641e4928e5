#ifndef SPAR_NET_TORCH_BATCHER_H_
#define SPAR_NET_TORCH_BATCHER_H_

#include <array>
#include <memory>
#include <span>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "base/encoding.h"
#include "net/backend.h"

namespace spar {

// Room for one batch, and the means to evaluate it on a device.
class Lane {
 public:
  struct Room {
    int capacity = 0;  // In positions.
    std::span<PointBits> points;
    std::span<float> globals;
    Outputs outputs;
  };

  virtual ~Lane() = default;

  virtual Room room() const = 0;
  // Evaluates the first `count` positions, and waits for the results.
  virtual absl::Status Run(int count) = 0;
};

// Merges many threads' positions into batches for one device, filling one lane
// while the other runs. It has no thread or timer of its own: whoever enters a
// lane first runs it. Thread-safe.
class Batcher {
 public:
  Batcher(const Encoding& board, std::array<std::unique_ptr<Lane>, 2> lanes);

  // As Backend::Evaluate. A batch's error goes to everyone who was in it.
  absl::Status Evaluate(const Inputs& inputs, const Outputs& outputs);

  // Positions that have a place in a lane and are waiting for it to start.
  int waiting() const;

 private:
  struct Batch {
    std::unique_ptr<Lane> lane;
    Lane::Room room;
    int count = 0;
    int riders = 0;   // Threads that have yet to take their results.
    int writers = 0;  // Threads that have yet to put their inputs.
    bool done = false;
    absl::Status status;
  };

  // Some of a batch's positions, which belong to one thread.
  struct Seats {
    Batch* batch;
    int first;
    int count;
  };

  Seats Board(int wanted) ABSL_LOCKS_EXCLUDED(mutex_);
  absl::Status Ride(const Seats& seats) ABSL_LOCKS_EXCLUDED(mutex_);
  void Leave(Batch& batch) ABSL_LOCKS_EXCLUDED(mutex_);

  Batch* BatchWithRoom() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool ShouldStart(const Batch& batch) const ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const Encoding board_;
  mutable absl::Mutex mutex_;
  // Their lanes and rooms are fixed, and the mutex guards the rest.
  std::array<Batch, 2> batches_;
  Batch* filling_ ABSL_GUARDED_BY(mutex_) = nullptr;
  int queued_ ABSL_GUARDED_BY(mutex_) = 0;   // Threads waiting for seats.
  int running_ ABSL_GUARDED_BY(mutex_) = 0;  // Positions on the device.
};

}  // namespace spar

#endif  // SPAR_NET_TORCH_BATCHER_H_
