#include "rpc/retrying_client.h"

#include <grpcpp/create_channel.h>

#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/clock.h"
#include "base/status.h"
#include "rpc/address.h"
#include "rpc/transport.h"

namespace spar::rpc {
namespace {

constexpr absl::Duration kPushBackNoticeInterval = absl::Minutes(1);

// gRPC tells these causes apart only in words, which vary with its TLS library.
bool Mentions(const grpc::Status& status, std::string_view words) {
  return absl::StrContainsIgnoreCase(
      absl::StrReplaceAll(status.error_message(), {{"_", " "}}), words);
}

absl::Status InterpretOutage(const grpc::Status& status,
                             std::string_view address, bool secured) {
  if (Mentions(status, "certificate verify failed")) {
    return absl::FailedPreconditionError(absl::StrCat(
        "ca.pem does not vouch for the learner at ", address,
        "; give both the same --credentials, and check their clocks"));
  }
  if (Mentions(status, "wrong version number")) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the server at ", address,
        " does not speak TLS; give the learner --credentials too"));
  }
  const bool hung_up =
      Mentions(status, "failed to connect") &&
      (Mentions(status, "socket closed") || Mentions(status, "reset by peer"));
  return absl::UnavailableError(
      hung_up && !secured
          ? "it hung up at once; if it has --credentials, give them here too"
          : status.error_message());
}

}  // namespace

absl::Status InterpretCall(const grpc::Status& status, std::string_view address,
                           const std::optional<Credentials>& credentials) {
  const auto says = [&](std::string_view advice = "") {
    return absl::StrCat("the learner at ", address,
                        " says: ", status.error_message(), advice);
  };
  switch (status.error_code()) {
    case grpc::OK:
      return absl::OkStatus();
    case grpc::FAILED_PRECONDITION:
    case grpc::INVALID_ARGUMENT:
    case grpc::NOT_FOUND:
      return {static_cast<absl::StatusCode>(status.error_code()), says()};
    case grpc::UNAUTHENTICATED:
      return absl::FailedPreconditionError(
          says("; give both the same --credentials"));
    case grpc::RESOURCE_EXHAUSTED:
      return Mentions(status, "larger than max")
                 ? absl::InvalidArgumentError(says())
                 : absl::ResourceExhaustedError(status.error_message());
    case grpc::UNIMPLEMENTED:
      return absl::FailedPreconditionError(absl::StrCat(
          "the server at ", address, " is not a learner of this version"));
    default:
      return InterpretOutage(status, address, credentials.has_value());
  }
}

std::unique_ptr<v1::Learner::Stub> Dial(
    std::string_view host_and_port,
    const std::optional<Credentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A shared pool would pass an old channel's long back-off on to this one.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepAliveMs);
  arguments.SetInt(kPingTimeoutArgument, kKeepAliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  auto security = grpc::InsecureChannelCredentials();
  if (credentials) {
    arguments.SetSslTargetNameOverride(kLearnerName);
    grpc::SslCredentialsOptions tls;
    tls.pem_root_certs = credentials->authority;
    security = grpc::CompositeChannelCredentials(
        grpc::SslCredentials(tls),
        grpc::AccessTokenCredentials(credentials->token));
  }
  return v1::Learner::NewStub(grpc::CreateCustomChannel(
      absl::StrCat("dns:///", host_and_port), security, arguments));
}

absl::Status RetryingClient::Call(Attempt attempt, absl::Duration timeout,
                                  const std::stop_token& stop) {
  std::optional<Backoff> backoff;
  while (!stop.stop_requested()) {
    absl::Status status = Try(attempt, timeout, stop);
    const bool busy = absl::IsResourceExhausted(status);
    if (status.ok() || busy) NoteAnswer();
    if (!busy && !absl::IsUnavailable(status)) return status;
    if (stop.stop_requested()) break;
    ++counts_.failed_calls;
    if (busy) {
      NotePushBack();
    } else {
      NoteOutage(status);
    }
    if (!backoff) backoff.emplace(std::random_device()());
    SleepFor(busy ? backoff->AfterPushBack() : backoff->AfterOutage(), stop);
  }
  return absl::CancelledError("stopped");
}

bool RetryingClient::waiting() const {
  const absl::MutexLock lock(mutex_);
  return waiting_;
}

absl::Status RetryingClient::Try(Attempt attempt, absl::Duration timeout,
                                 const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const std::shared_ptr<Stub> stub, CurrentStub());
  grpc::ClientContext context;
  context.set_deadline(DeadlineAfter(timeout));
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  return InterpretCall(attempt(*stub, context), address_, credentials_);
}

absl::StatusOr<std::shared_ptr<RetryingClient::Stub>>
RetryingClient::CurrentStub() {
  const absl::MutexLock lock(mutex_);
  if (stub_ == nullptr) {
    SPAR_ASSIGN_OR_RETURN(const std::string target, ResolveAddress(address_));
    stub_ = Dial(target, credentials_);
  }
  return stub_;
}

void RetryingClient::NoteAnswer() {
  const absl::MutexLock lock(mutex_);
  counts_.connected = true;
  if (std::exchange(waiting_, false)) {
    log_(absl::StrCat("reached the learner at ", address_));
  }
}

void RetryingClient::NoteOutage(const absl::Status& cause) {
  const absl::MutexLock lock(mutex_);
  stub_ = nullptr;
  counts_.connected = false;
  if (!std::exchange(waiting_, true)) {
    log_(absl::StrCat("waiting for the learner at ", address_, " (",
                      cause.message(), ")"));
  }
}

void RetryingClient::NotePushBack() {
  const absl::MutexLock lock(mutex_);
  if (SteadyNow() < told_of_push_back_ + kPushBackNoticeInterval) return;
  told_of_push_back_ = SteadyNow();
  log_(absl::StrCat("the learner at ", address_,
                    " has more games than it can take; holding ours back"));
}

}  // namespace spar::rpc
