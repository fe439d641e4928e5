#ifndef SPAR_NET_TRAINING_PROCESS_GROUP_H_
#define SPAR_NET_TRAINING_PROCESS_GROUP_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace at {
class Tensor;
}  // namespace at

namespace spar::net {

// Where the members of one group tell each other how to reach them. Nobody else
// may read or write it. Thread-safe.
class Rendezvous {
 public:
  virtual ~Rendezvous() = default;

  virtual absl::Status Set(const std::string& key,
                           const std::string& value) = 0;
  // Waits until the key is set, or until the group is given up.
  virtual absl::StatusOr<std::string> Await(const std::string& key) = 0;
};

// A member that keeps the others waiting for longer is taken to hang.
inline constexpr absl::Duration kGroupTimeout = absl::Seconds(15);

struct GroupOptions {
  int rank = 0;
  int size = 1;
  // This member's address, at which the others can reach it.
  std::string host = "127.0.0.1";
  std::string device = "cpu";  // All are on CPUs, or each has its own GPU.
  absl::Duration timeout = kGroupTimeout;
};

// Processes that train one network together, connected by c10d: through Gloo on
// CPUs and NCCL on GPUs. All must start the same operations in the same order.
// For one thread at a time.
class ProcessGroup {
 public:
  virtual ~ProcessGroup() = default;

  virtual int size() const = 0;
  virtual std::string backend() const = 0;  // "gloo" or "nccl".

  // These work in place and in the background. Errors are left to Finish.
  virtual void StartSum(const at::Tensor& tensor) = 0;
  virtual void StartBroadcast(const at::Tensor& tensor) = 0;  // From rank 0.

  // Waits for all that has been started. kUnavailable says that a member has
  // died or hangs: the tensors are then undefined, and the group is useless.
  virtual absl::Status Finish() = 0;

  // Spent in Finish so far.
  virtual absl::Duration waited() const = 0;
};

// Returns once all the members are connected to each other, and to nobody else.
absl::StatusOr<std::shared_ptr<ProcessGroup>> ConnectGroup(
    const GroupOptions& options, std::shared_ptr<Rendezvous> rendezvous);

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_PROCESS_GROUP_H_
