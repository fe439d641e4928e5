#ifndef SPAR_NET_TRAINING_LOCAL_RENDEZVOUS_H_
#define SPAR_NET_TRAINING_LOCAL_RENDEZVOUS_H_

#include <map>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "net/training/process_group.h"

namespace spar::net {

// A rendezvous in this process's memory.
class LocalRendezvous final : public Rendezvous {
 public:
  absl::Status Set(const std::string& key, const std::string& value) override {
    const absl::MutexLock lock(mutex_);
    values_[key] = value;
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Await(const std::string& key) override {
    const auto ready = [&] { return abandoned_ || values_.contains(key); };
    const absl::MutexLock lock(mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(&ready), kGroupTimeout);
    if (!abandoned_ && values_.contains(key)) return values_.at(key);
    return absl::NotFoundError("a member of the group has left, or hangs");
  }

  // Nobody waits from now on.
  void Abandon() {
    const absl::MutexLock lock(mutex_);
    abandoned_ = true;
  }

 private:
  absl::Mutex mutex_;
  std::map<std::string, std::string> values_ ABSL_GUARDED_BY(mutex_);
  bool abandoned_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_LOCAL_RENDEZVOUS_H_
