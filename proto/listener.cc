#include "proto/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "proto/certificates.h"
#include "proto/health.grpc.pb.h"
#include "proto/transport.h"

namespace spar {
namespace {

constexpr int kLeastPingIntervalMs = 1000;
constexpr int kHandshakeMs = 30'000;
constexpr int kMaxCallsPerConnection = 256;
constexpr int kMaxHealthRequestBytes = 1024;
constexpr std::chrono::milliseconds kShutdownGrace(100);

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

class GrpcListener final : public Listener {
 public:
  ~GrpcListener() override {
    if (server_ != nullptr)
      server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }

  absl::Status Start(grpc::ServerBuilder& builder, const std::string& address,
                     const std::shared_ptr<grpc::ServerCredentials>& security) {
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
    builder.AddListeningPort(address, security, &port_);
    builder.RegisterService(&health_);
    server_ = builder.BuildAndStart();
    if (server_ != nullptr && port_ != 0) return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot listen on ", address,
        ": the port is in use, or the address is not this machine's"));
  }

  int port() const override { return port_; }
  void SetReady() override { health_.ready = true; }

 private:
  HealthService health_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForService(
    const std::string& address, grpc::Service& service,
    const std::optional<Credentials>& credentials,
    std::atomic<int64_t>& refused_calls) {
  AllowManyConnections();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.RegisterService(&service);
  auto listener = std::make_unique<GrpcListener>();
  listener->SetReady();
  SPAR_RETURN_IF_ERROR(
      listener->Start(builder, address,
                      credentials ? Secured(*credentials, refused_calls)
                                  : grpc::InsecureServerCredentials()));
  return listener;
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::ForHealth(
    const std::string& address) {
  grpc::ServerBuilder builder;
  builder.SetOption(std::make_unique<WithoutPlugins>());
  builder.SetMaxReceiveMessageSize(kMaxHealthRequestBytes);
  auto listener = std::make_unique<GrpcListener>();
  SPAR_RETURN_IF_ERROR(
      listener->Start(builder, address, grpc::InsecureServerCredentials()));
  return listener;
}

}  // namespace spar
