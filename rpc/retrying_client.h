#ifndef SPAR_RPC_RETRYING_CLIENT_H_
#define SPAR_RPC_RETRYING_CLIENT_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/random.h"
#include "proto/service.grpc.pb.h"
#include "rpc/credentials.h"
#include "rpc/worker_counts.h"

namespace spar::rpc {

// The pauses between the attempts at one call. They grow, and each is from half
// to one and a half times its mean, so that workers do not return all at once.
class Backoff {
  static constexpr int kLongestMeanPushBackMs = 10'000;

 public:
  static constexpr absl::Duration kLongestAfterPushBack =
      absl::Milliseconds(kLongestMeanPushBackMs * 3 / 2);

  explicit Backoff(uint64_t seed) : random_(seed) {}

  absl::Duration AfterOutage() {
    return Next(absl::Milliseconds(50), absl::Seconds(2));
  }

  // A learner pays for each call that it turns away, and has work for seconds.
  absl::Duration AfterPushBack() {
    return Next(absl::Seconds(1), absl::Milliseconds(kLongestMeanPushBackMs));
  }

 private:
  absl::Duration Next(absl::Duration least, absl::Duration most) {
    constexpr double kGrowth = 1.4;
    mean_ = std::clamp(mean_ * kGrowth, least, most);
    return mean_ * (0.5 + random_.Uniform());
  }

  Random random_;
  absl::Duration mean_;
};

// A stub for the learner at HOST:PORT. It connects directly, whatever proxy the
// environment names.
std::unique_ptr<v1::Learner::Stub> Dial(
    std::string_view host_and_port,
    const std::optional<Credentials>& credentials = std::nullopt);

// Sorts a call's errors as service.proto does. Only kUnavailable and
// kResourceExhausted are worth repeating, and they do not name the `address`.
absl::Status InterpretCall(const grpc::Status& status, std::string_view address,
                           const std::optional<Credentials>& credentials);

// Repeats calls to a learner until it answers, with jittered back-off, and over
// a new channel after each outage. Thread-safe.
class RetryingClient {
 public:
  using Stub = v1::Learner::Stub;
  using Attempt = absl::FunctionRef<grpc::Status(Stub&, grpc::ClientContext&)>;

  RetryingClient(std::string address, std::optional<Credentials> credentials,
                 std::function<void(std::string_view)> log,
                 WorkerCounts& counts)
      : address_(std::move(address)),
        credentials_(std::move(credentials)),
        log_(std::move(log)),
        counts_(counts) {}

  // Returns a success, an error that repeating cannot cure, or kCancelled after
  // a stop. Each attempt may take as long as `timeout`.
  absl::Status Call(Attempt attempt, absl::Duration timeout,
                    const std::stop_token& stop);

  // Whether the last attempt found no learner.
  bool waiting() const;

 private:
  absl::Status Try(Attempt attempt, absl::Duration timeout,
                   const std::stop_token& stop);
  absl::StatusOr<std::shared_ptr<Stub>> CurrentStub();
  void NoteAnswer();
  void NoteOutage(const absl::Status& cause);
  void NotePushBack();

  const std::string address_;
  const std::optional<Credentials> credentials_;
  const std::function<void(std::string_view)> log_;
  WorkerCounts& counts_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<Stub> stub_ ABSL_GUARDED_BY(mutex_);
  bool waiting_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Time told_of_push_back_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace spar::rpc

#endif  // SPAR_RPC_RETRYING_CLIENT_H_
