#ifndef SPAR_PROTO_REDIALER_H_
#define SPAR_PROTO_REDIALER_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "proto/service.grpc.pb.h"

namespace spar {

// A stub for the learner at HOST:PORT. It connects directly, whatever proxy the
// environment names.
std::unique_ptr<v1::Learner::Stub> Dial(std::string_view host_and_port);

// Repeats calls to a learner until it answers, with jittered back-off, and over
// a new channel after each failure. Thread-safe.
class Redialer {
 public:
  using Stub = v1::Learner::Stub;
  using Attempt = absl::FunctionRef<grpc::Status(Stub&, grpc::ClientContext&)>;

  Redialer(std::string address, std::function<void(std::string_view)> log)
      : address_(std::move(address)), log_(std::move(log)) {}

  // Returns a success, an error that repeating cannot cure, or kCancelled after
  // a stop. Each attempt may take as long as `timeout`.
  absl::Status Call(Attempt attempt, absl::Duration timeout,
                    const std::stop_token& stop);

 private:
  absl::Status Try(Attempt attempt, absl::Duration timeout,
                   const std::stop_token& stop);
  absl::StatusOr<std::shared_ptr<Stub>> CurrentStub();
  void NoteAnswer();
  void NoteOutage(const absl::Status& cause);

  const std::string address_;
  const std::function<void(std::string_view)> log_;
  absl::Mutex mutex_;
  std::shared_ptr<Stub> stub_ ABSL_GUARDED_BY(mutex_);
  bool waiting_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace spar

#endif  // SPAR_PROTO_REDIALER_H_
