#include "learner/server.h"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "learner/open_run.h"
#include "proto/service.grpc.pb.h"

namespace spar {
namespace {

constexpr int kMaxRequestBytes = 16 << 20;
constexpr size_t kChunkBytes = 1 << 20;
constexpr uint32_t kMaxWaitMs = 5000;
constexpr int kLeastPingIntervalMs = 1000;
// How soon a waiting call notices that it is cancelled or a lease has expired.
constexpr absl::Duration kWaitSlice = absl::Milliseconds(200);

// Calls `attempt` with a patience until it succeeds or the wait is over.
void LongPoll(const grpc::ServerContext& context, uint32_t wait_ms,
              absl::FunctionRef<bool(absl::Duration)> attempt) {
  absl::Duration left = absl::Milliseconds(std::min(wait_ms, kMaxWaitMs));
  while (!attempt(std::min(left, kWaitSlice)) && left > kWaitSlice &&
         !context.IsCancelled()) {
    left -= kWaitSlice;
  }
}

// The learner's own troubles must not read as the caller's fault.
grpc::Status Unavailable(const absl::Status& cause) {
  return {grpc::UNAVAILABLE, std::string(cause.message())};
}

grpc::Status ReportRefused(const absl::Status& cause) {
  if (!absl::IsInvalidArgument(cause)) return Unavailable(cause);
  return {grpc::INVALID_ARGUMENT, std::string(cause.message())};
}

class LearnerService final : public v1::Learner::Service, public Server {
 public:
  explicit LearnerService(OpenRun& run) : run_(run) {}

  ~LearnerService() override {
    if (server_ == nullptr) return;
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::milliseconds(100));
  }

  absl::Status Listen(const std::string& address) {
    grpc::ServerBuilder builder;
    // Otherwise two learners could share a port, and split its workers.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
        kLeastPingIntervalMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(),
                             &port_);
    builder.RegisterService(this);
    server_ = builder.BuildAndStart();
    if (server_ != nullptr && port_ != 0) return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot listen on ", address,
        ": the port is in use, or the address is not this machine's"));
  }

  int port() const override { return port_; }

  grpc::Status Join(grpc::ServerContext* /*context*/,
                    const v1::JoinRequest* request,
                    v1::JoinReply* reply) override {
    v1::Caller caller = request->caller();
    if (caller.run_id().empty()) caller.set_run_id(run_.ledger->run_id());
    if (auto status = Admit(caller); !status.ok()) return status;
    reply->set_run_id(run_.ledger->run_id());
    *reply->mutable_config() = run_.config;
    return grpc::Status::OK;
  }

  grpc::Status AwaitModel(grpc::ServerContext* context,
                          const v1::AwaitModelRequest* request,
                          v1::AwaitModelReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    LongPoll(*context, request->wait_ms(), [&](absl::Duration patience) {
      *reply->mutable_model() =
          run_.shelf.AwaitOffer(request->known_id(), patience)->info;
      return reply->model().id() != request->known_id();
    });
    *reply->mutable_self_play() = run_.config.self_play();
    return grpc::Status::OK;
  }

  grpc::Status FetchModel(grpc::ServerContext* /*context*/,
                          const v1::FetchModelRequest* request,
                          grpc::ServerWriter<v1::ModelChunk>* writer) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const SharedModel model = run_.shelf.Find(request->id());
    if (model == nullptr) return {grpc::NOT_FOUND, "that model is gone"};
    const std::string_view bytes = model->bytes;
    for (size_t at = 0; at < bytes.size(); at += kChunkBytes) {
      v1::ModelChunk chunk;
      chunk.set_data(bytes.substr(at, kChunkBytes));
      chunk.set_crc32c(
          static_cast<uint32_t>(absl::ComputeCrc32c(chunk.data())));
      if (!writer->Write(chunk)) return grpc::Status::CANCELLED;
    }
    return grpc::Status::OK;
  }

  grpc::Status SubmitGames(grpc::ServerContext* /*context*/,
                           const v1::SubmitGamesRequest* request,
                           v1::SubmitGamesReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    auto receipt = run_.intake->Submit(*request);
    if (!receipt.ok()) return Unavailable(receipt.status());
    run_.roster.Credit(request->caller().worker_id(), *receipt);
    *reply = *std::move(receipt);
    return grpc::Status::OK;
  }

  grpc::Status LeasePairs(grpc::ServerContext* context,
                          const v1::LeasePairsRequest* request,
                          v1::LeasePairsReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    Gate& gate = *run_.gate;
    const auto lease = [&] {
      *reply = gate.Lease(*request, run_.Age());
      return !reply->pairs().empty() || gate.IsVerdictDue();
    };
    if (lease()) return grpc::Status::OK;
    LongPoll(*context, request->wait_ms(), [&](absl::Duration patience) {
      gate.AwaitMatchOtherThan(reply->match().id(), patience);
      return !context->IsCancelled() && lease();
    });
    return grpc::Status::OK;
  }

  grpc::Status ReportPairs(grpc::ServerContext* /*context*/,
                           const v1::ReportPairsRequest* request,
                           v1::ReportPairsReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const auto totals = run_.gate->Report(*request, run_.Age());
    if (!totals.ok()) return ReportRefused(totals.status());
    *reply->mutable_totals() = *totals;
    return grpc::Status::OK;
  }

  grpc::Status SendVerdict(grpc::ServerContext* /*context*/,
                           const v1::SendVerdictRequest* request,
                           v1::SendVerdictReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const auto decision = run_.gate->Decide(*request);
    if (!decision.ok()) return Unavailable(decision.status());
    *reply = *decision;
    return grpc::Status::OK;
  }

  grpc::Status LeaseBout(grpc::ServerContext* /*context*/,
                         const v1::LeaseBoutRequest* request,
                         v1::LeaseBoutReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    *reply = run_.ladder->Lease(request->caller(), run_.Age());
    return grpc::Status::OK;
  }

  grpc::Status ReportBout(grpc::ServerContext* /*context*/,
                          const v1::ReportBoutRequest* request,
                          v1::ReportBoutReply* /*reply*/) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const absl::Status status = run_.ladder->Report(*request, run_.Age());
    return status.ok() ? grpc::Status::OK : ReportRefused(status);
  }

  grpc::Status GetStatus(grpc::ServerContext* /*context*/,
                         const v1::GetStatusRequest* /*request*/,
                         v1::RunStatus* reply) override {
    *reply = run_.Describe();
    std::error_code ignored;
    reply->set_best(std::filesystem::absolute(reply->best(), ignored).string());
    return grpc::Status::OK;
  }

 private:
  grpc::Status Admit(const v1::Caller& caller) {
    if (caller.protocol_version() != v1::PROTOCOL_VERSION) {
      return {grpc::FAILED_PRECONDITION,
              absl::StrCat("the learner speaks protocol version ",
                           v1::PROTOCOL_VERSION, " and this worker version ",
                           caller.protocol_version(),
                           "; run the same release of Spar on both")};
    }
    if (caller.run_id() != run_.ledger->run_id()) {
      return {grpc::FAILED_PRECONDITION,
              "the learner has another run than the one that this worker "
              "joined; restart the worker to join it"};
    }
    if (caller.worker_id() == 0) {
      return {grpc::INVALID_ARGUMENT, "the caller has no worker_id"};
    }
    run_.roster.Hear(caller, run_.Age());
    return grpc::Status::OK;
  }

  OpenRun& run_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const std::string& address, OpenRun& run) {
  auto service = std::make_unique<LearnerService>(run);
  SPAR_RETURN_IF_ERROR(service->Listen(address));
  return service;
}

}  // namespace spar
