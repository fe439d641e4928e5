#ifndef SPAR_NET_BACKENDS_TORCH_BATCHER_H_
#define SPAR_NET_BACKENDS_TORCH_BATCHER_H_

#include <deque>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "base/encoding.h"
#include "net/backends/backend.h"

namespace spar::net {

class PackedTensors;

// One network's weights, on the device.
using DeviceWeights = std::shared_ptr<const PackedTensors>;

// Some positions, and room for their outputs.
struct Request {
  Inputs inputs;
  Outputs outputs;
};

// Evaluates one batch at a time, for any network of one architecture.
class Lane {
 public:
  virtual ~Lane() = default;

  // Takes the requests as one batch, and waits for the results.
  virtual absl::Status Run(const DeviceWeights& weights,
                           std::span<const Request> requests) = 0;
};

// Merges many threads' requests into batches. Each lane has a thread, which
// takes the oldest request and whatever else fits and has the same weights. So
// nobody waits for a batch to fill, and batches grow as the device falls
// behind. Thread-safe.
class Batcher {
 public:
  // Stands for a request that is under way.
  struct Ticket {
    int parts_left = 0;
  };

  // Each lane has room for `capacity` positions.
  Batcher(const Encoding& board, int capacity,
          std::vector<std::unique_ptr<Lane>> lanes);
  ~Batcher();

  void Submit(const DeviceWeights& weights, const Request& request,
              Ticket& ticket);
  bool IsDone(const Ticket& ticket) const;
  // Once one batch has failed, all do.
  absl::Status Await(const Ticket& ticket);

 private:
  // As much of a request as a lane has room for.
  struct Part {
    DeviceWeights weights;
    Request request;
    Ticket* ticket;
  };

  void Serve(Lane& lane);
  std::vector<Part> TakeBatch() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Encoding board_;
  const int capacity_;
  const std::vector<std::unique_ptr<Lane>> lanes_;

  mutable absl::Mutex mutex_;
  std::deque<Part> queue_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;

  std::vector<std::jthread> threads_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_BATCHER_H_
