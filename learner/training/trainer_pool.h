#ifndef SPAR_LEARNER_TRAINING_TRAINER_POOL_H_
#define SPAR_LEARNER_TRAINING_TRAINER_POOL_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "base/random.h"
#include "learner/notify.h"
#include "net/backends/gpu.h"
#include "net/training/local_rendezvous.h"
#include "net/training/trainer.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The trainers that offer to share the learner's steps. A group's members are
// fixed, so whenever one comes or goes, the pool ends the group and connects a
// new one. It does that in the background, while the learner trains alone.
// Thread-safe.
class TrainerPool {
 public:
  struct Options {
    v1::TrainingConfig training;
    std::optional<net::Gpu> gpu = std::nullopt;  // The learner's.
    // Draws so many positions, or none if there are none just now.
    std::function<net::TrainingBatch(int count, Random&)> draw;
    Notify notify = [](std::string_view) {};
  };

  // A trainer's end of a Train call.
  struct Call {
    uint64_t worker_id;
    std::string host;  // From which it came.
    std::string gpu;
    absl::FunctionRef<bool(const v1::TrainerOrder&)> send;
    absl::FunctionRef<bool()> is_cancelled;
  };

  explicit TrainerPool(Options options);
  ~TrainerPool();

  // The calls of service.proto.
  absl::Status Train(const Call& call);
  absl::StatusOr<v1::RendezvousReply> Rendezvous(
      const v1::RendezvousRequest& request);

  // The rest is for the thread that trains, between its steps.

  // The group to take the next step in, or null.
  std::shared_ptr<net::ProcessGroup> CurrentGroup();
  // Sends its members a start, or a step with a batch for each.
  void Order(const v1::TrainerOrder& order);
  // Ends a group that has failed.
  void Disband();
  // No group follows this one. Trainers wait for another learner.
  void Close();

 private:
  struct Member {
    uint64_t worker_id;
    std::string host;
    std::string gpu;
    std::deque<v1::TrainerOrder> orders = {};
    bool dismissed = false;
    bool gone = false;
  };

  absl::Status Admit(const Call& call, const std::shared_ptr<Member>& member);
  void PassOnOrders(const Call& call, Member& member);
  bool SendSamples(const Call& call, Random& random, int& sent) const;

  void KeepConnecting();
  // False once the pool is closed.
  bool Gather();
  absl::StatusOr<std::shared_ptr<net::ProcessGroup>> Connect();
  absl::StatusOr<net::GroupOptions> Invite()
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Dismiss() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Options options_;
  absl::Mutex mutex_;
  std::vector<std::shared_ptr<Member>> waiting_ ABSL_GUARDED_BY(mutex_);
  // Of the group that connects, or trains, in the order of their ranks.
  std::vector<std::shared_ptr<Member>> members_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<net::LocalRendezvous> keys_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<net::ProcessGroup> group_ ABSL_GUARDED_BY(mutex_);
  // The last group's members that have not called again yet.
  std::set<uint64_t> expected_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_TRAINER_POOL_H_
