#include "proto/redialer.h"

#include <grpcpp/create_channel.h>

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/sleep.h"
#include "base/status_macros.h"
#include "proto/address.h"

namespace spar {
namespace {

constexpr absl::Duration kFirstPause = absl::Milliseconds(50);
constexpr absl::Duration kLongestPause = absl::Seconds(2);
constexpr double kPauseGrowth = 1.4;

// Sorts a call's errors as service.proto does: kUnavailable is worth repeating.
absl::Status Interpret(const grpc::Status& status, std::string_view address) {
  switch (status.error_code()) {
    case grpc::OK:
      return absl::OkStatus();
    case grpc::FAILED_PRECONDITION:
    case grpc::INVALID_ARGUMENT:
    case grpc::NOT_FOUND:
      return {static_cast<absl::StatusCode>(status.error_code()),
              absl::StrCat("the learner at ", address,
                           " says: ", status.error_message())};
    case grpc::UNIMPLEMENTED:
      return absl::FailedPreconditionError(absl::StrCat(
          "the server at ", address, " is not a learner of this version"));
    default:
      return absl::UnavailableError(status.error_message());
  }
}

}  // namespace

std::unique_ptr<v1::Learner::Stub> Dial(std::string_view host_and_port) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A shared pool would pass an old channel's long back-off on to this one.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return v1::Learner::NewStub(
      grpc::CreateCustomChannel(absl::StrCat("dns:///", host_and_port),
                                grpc::InsecureChannelCredentials(), arguments));
}

absl::Status Redialer::Call(Attempt attempt, absl::Duration timeout,
                            const std::stop_token& stop) {
  absl::Duration pause = kFirstPause;
  while (!stop.stop_requested()) {
    absl::Status status = Try(attempt, timeout, stop);
    if (status.ok()) NoteAnswer();
    if (!absl::IsUnavailable(status)) return status;
    if (stop.stop_requested()) break;
    NoteOutage(status);
    const double jitter = 0.5 + Random(std::random_device()()).Uniform();
    SleepFor(pause * jitter, stop);
    pause = std::min(pause * kPauseGrowth, kLongestPause);
  }
  return absl::CancelledError("stopped");
}

absl::Status Redialer::Try(Attempt attempt, absl::Duration timeout,
                           const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const std::shared_ptr<Stub> stub, CurrentStub());
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  return Interpret(attempt(*stub, context), address_);
}

absl::StatusOr<std::shared_ptr<Redialer::Stub>> Redialer::CurrentStub() {
  const absl::MutexLock lock(mutex_);
  if (stub_ == nullptr) {
    SPAR_ASSIGN_OR_RETURN(const std::string target, ResolveAddress(address_));
    stub_ = Dial(target);
  }
  return stub_;
}

void Redialer::NoteAnswer() {
  const absl::MutexLock lock(mutex_);
  if (std::exchange(waiting_, false)) {
    log_(absl::StrCat("reached the learner at ", address_));
  }
}

void Redialer::NoteOutage(const absl::Status& cause) {
  const absl::MutexLock lock(mutex_);
  stub_ = nullptr;
  if (!std::exchange(waiting_, true)) {
    log_(absl::StrCat("waiting for the learner at ", address_, " (",
                      cause.message(), ")"));
  }
}

}  // namespace spar
