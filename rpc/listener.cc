#include "rpc/listener.h"

#include <fcntl.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/callback_generic_service.h>
#include <grpcpp/passive_listener.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <functional>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/local_peer.h"
#include "base/socket.h"
#include "base/status.h"
#include "proto/health.grpc.pb.h"
#include "rpc/certificates.h"
#include "rpc/transport.h"

namespace spar::rpc {
namespace {

constexpr int kLeastPingIntervalMs = 1000;
constexpr int kHandshakeMs = 30'000;
constexpr int kMaxCallsPerConnection = 256;
constexpr int kMaxHealthRequestBytes = 1024;
constexpr absl::Duration kShutdownGrace = absl::Milliseconds(100);

namespace health = grpc::health::v1;

class HealthService final : public health::Health::CallbackService {
 public:
  grpc::ServerUnaryReactor* Check(grpc::CallbackServerContext* context,
                                  const health::HealthCheckRequest* request,
                                  health::HealthCheckResponse* reply) override {
    const bool process = request->service().empty();
    reply->set_status(process || ready
                          ? health::HealthCheckResponse::SERVING
                          : health::HealthCheckResponse::NOT_SERVING);
    grpc::ServerUnaryReactor* call = context->DefaultReactor();
    call->Finish(process || request->service() == "spar.v1.Learner"
                     ? grpc::Status::OK
                     : grpc::Status(grpc::NOT_FOUND, "no such service"));
    return call;
  }

  std::atomic<bool> ready = false;
};

// Sees the headers of every call, whichever service it is for.
class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  TokenCheck(const std::string& token, std::atomic<int64_t>& refused)
      : wanted_("Bearer " + token), refused_(refused) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& headers,
                       grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/,
                       OutputMetadata* /*response*/) override {
    const auto header = [&headers](const char* name) -> std::string_view {
      if (headers.count(name) != 1) return {};
      const grpc::string_ref value = headers.find(name)->second;
      return {value.data(), value.size()};
    };
    if (AreSameSecret(header("authorization"), wanted_) ||
        header(":path") == "/grpc.health.v1.Health/Check") {
      return grpc::Status::OK;
    }
    ++refused_;
    return {grpc::UNAUTHENTICATED, "the token is wrong or missing"};
  }

 private:
  const std::string wanted_;
  std::atomic<int64_t>& refused_;
};

std::shared_ptr<grpc::ServerCredentials> Secured(
    const Credentials& credentials, std::atomic<int64_t>& refused_calls) {
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs = {{credentials.key, credentials.certificate}};
  auto secured = grpc::SslServerCredentials(options);
  secured->SetAuthMetadataProcessor(
      std::make_shared<TokenCheck>(credentials.token, refused_calls));
  return secured;
}

// Linking gRPC's reflection adds it to every server, unasked.
class WithoutPlugins final : public grpc::ServerBuilderOption {
 public:
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>*
                         plugins) override {
    plugins->clear();
  }
};

// Answers every call that no other service of its server takes.
class RefusingService final : public grpc::CallbackGenericService {
 public:
  explicit RefusingService(std::atomic<int64_t>& refused) : refused_(refused) {}

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* /*context*/) override {
    ++refused_;
    return new Refusal;
  }

 private:
  struct Refusal final : grpc::ServerGenericBidiReactor {
    Refusal() {
      Finish({grpc::UNAUTHENTICATED, "it serves only the user who started it"});
    }
    void OnDone() override { delete this; }
  };

  std::atomic<int64_t>& refused_;
};

absl::Status CannotListen(const std::string& address) {
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot listen on ", address,
      ": the port is in use, or the address is not this machine's"));
}

// For a server that tells nothing but its health.
void LimitToHealth(grpc::ServerBuilder& builder) {
  builder.SetOption(std::make_unique<WithoutPlugins>());
  builder.SetMaxReceiveMessageSize(kMaxHealthRequestBytes);
}

class GrpcListener final : public Listener {
 public:
  ~GrpcListener() override {
    if (server_ != nullptr) server_->Shutdown(DeadlineAfter(kShutdownGrace));
  }

  absl::Status Listen(
      grpc::ServerBuilder& builder, const std::string& address,
      const std::shared_ptr<grpc::ServerCredentials>& security) {
    builder.AddListeningPort(address, security, &port_);
    Build(builder);
    return server_ != nullptr && port_ != 0 ? absl::OkStatus()
                                            : CannotListen(address);
  }

  // With no port, it serves the connections that it is given.
  void AwaitSockets(grpc::ServerBuilder& builder) {
    builder.experimental().AddPassiveListener(grpc::InsecureServerCredentials(),
                                              inlet_);
    Build(builder);
  }
  void Take(int socket) {
    if (!inlet_->AcceptConnectedFd(socket).ok()) close(socket);
  }

  int port() const override { return port_; }
  void SetReady() override { health_.ready = true; }

 private:
  void Build(grpc::ServerBuilder& builder) {
    // Otherwise two learners could share a port, and split its workers.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
        kLeastPingIntervalMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 2 * kKeepAliveMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 2 * kKeepAliveMs);
    builder.AddChannelArgument(kPingTimeoutArgument, 2 * kKeepAliveMs);
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                               kHandshakeMs);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                               kMaxCallsPerConnection);
    // A small compressed message could unpack to any size.
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    builder.RegisterService(&health_);
    server_ = builder.BuildAndStart();
  }

  HealthService health_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::PassiveListener> inlet_;
};

// Hands `take` each new connection, which does not block, and which it has to
// close.
void AcceptAll(std::vector<pollfd> listeners, absl::FunctionRef<void(int)> take,
               const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    poll(listeners.data(), listeners.size(), kPollMilliseconds);
    for (const pollfd& listener : listeners) {
      const int socket =
          accept4(listener.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (socket >= 0) {
        take(socket);
      } else if (errno != EAGAIN) {  // Such as too many open files.
        SleepFor(absl::Milliseconds(kPollMilliseconds), stop);
      }
    }
  }
}

// Gives its owner's connections to the service, and all others to a server that
// says why they get no further.
class OwnersListener final : public Listener {
 public:
  explicit OwnersListener(std::atomic<int64_t>& refused_calls)
      : refusal_(refused_calls) {}

  absl::Status Listen(grpc::ServerBuilder& service,
                      const std::string& address) {
    for_owner_.AwaitSockets(service);
    grpc::ServerBuilder builder;
    LimitToHealth(builder);
    builder.RegisterCallbackGenericService(&refusal_);
    for_others_.AwaitSockets(builder);

    SPAR_ASSIGN_OR_RETURN(sockets_, Socket::BindAll(address));
    std::vector<pollfd> listeners;
    for (const Socket& socket : sockets_) {
      const int on = 1;  // The connections inherit it.
      setsockopt(socket.descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      fcntl(socket.descriptor(), F_SETFL, O_NONBLOCK);
      if (socket.Listen().ok())
        listeners.push_back({socket.descriptor(), POLLIN, 0});
    }
    if (listeners.empty()) return CannotListen(address);
    const auto take = [this](int socket) {
      (CheckPeerIsOwner(socket).ok() ? for_owner_ : for_others_).Take(socket);
    };
    acceptor_ = std::jthread(std::bind_front(AcceptAll, listeners, take));
    return absl::OkStatus();
  }

  int port() const override { return NearEndOf(sockets_[0].descriptor()).port; }
  void SetReady() override {
    for_owner_.SetReady();
    for_others_.SetReady();
  }

 private:
  RefusingService refusal_;
  GrpcListener for_owner_;
  GrpcListener for_others_;
  std::vector<Socket> sockets_;
  std::jthread acceptor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForService(
    const std::string& address, grpc::Service& service,
    const std::optional<Credentials>& credentials, Audience audience,
    std::atomic<int64_t>& refused_calls) {
  AllowManyConnections();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.RegisterService(&service);
  if (!credentials && audience == Audience::kOwner) {
    auto listener = std::make_unique<OwnersListener>(refused_calls);
    listener->SetReady();
    SPAR_RETURN_IF_ERROR(listener->Listen(builder, address));
    return listener;
  }
  auto listener = std::make_unique<GrpcListener>();
  listener->SetReady();
  SPAR_RETURN_IF_ERROR(
      listener->Listen(builder, address,
                       credentials ? Secured(*credentials, refused_calls)
                                   : grpc::InsecureServerCredentials()));
  return listener;
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForHealth(
    const std::string& address) {
  grpc::ServerBuilder builder;
  LimitToHealth(builder);
  auto listener = std::make_unique<GrpcListener>();
  SPAR_RETURN_IF_ERROR(
      listener->Listen(builder, address, grpc::InsecureServerCredentials()));
  return listener;
}

}  // namespace spar::rpc
