#include "rpc/connection.h"

#include <unistd.h>

#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "base/host.h"
#include "base/status.h"
#include "base/unique_id.h"
#include "base/usage.h"
#include "rpc/half_packing.h"
#include "rpc/retrying_client.h"

namespace spar::rpc {
namespace {

using Stub = RetryingClient::Stub;

// How long the learner may hold a call for which it has no news.
constexpr int kWaitMilliseconds = 5000;
constexpr absl::Duration kTimeout = absl::Seconds(30);
constexpr double kSlowestBytesPerSecond = 100e3;

absl::Duration TimeoutFor(uint64_t bytes) {
  return kTimeout +
         absl::Seconds(static_cast<double>(bytes) / kSlowestBytesPerSecond);
}

template <typename Request, typename Reply>
absl::StatusOr<Reply> Call(RetryingClient& client,
                           grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                        const Request&, Reply*),
                           const Request& request,
                           const std::stop_token& stop) {
  Reply reply;
  SPAR_RETURN_IF_ERROR(client.Call(
      [&](Stub& stub, grpc::ClientContext& context) {
        return (stub.*method)(&context, request, &reply);
      },
      TimeoutFor(request.ByteSizeLong()), stop));
  return reply;
}

bool Append(const v1::ModelChunk& chunk, std::string& file) {
  if (chunk.packed()) return UnpackHalves(chunk.data(), file);
  file += chunk.data();
  return true;
}

bool IsWhole(std::string_view file, const v1::ModelInfo& model) {
  return file.size() == model.bytes() &&
         absl::ComputeCrc32c(file) == absl::crc32c_t{model.crc32c()};
}

grpc::Status Download(Stub& stub, grpc::ClientContext& context,
                      const v1::FetchModelRequest& request,
                      const v1::ModelInfo& model, std::string* file) {
  if (file != nullptr) file->clear();
  const auto reader = stub.FetchModel(&context, request);
  bool intact = true;
  for (v1::ModelChunk chunk; intact && reader->Read(&chunk);) {
    intact =
        absl::ComputeCrc32c(chunk.data()) == absl::crc32c_t{chunk.crc32c()};
    if (intact && file != nullptr)
      intact = Append(chunk, *file) && file->size() <= model.bytes();
  }
  if (!intact) context.TryCancel();
  grpc::Status status = reader->Finish();
  if (intact && !status.ok()) return status;
  if (!intact || (file != nullptr && !IsWhole(*file, model)))
    return {grpc::DATA_LOSS, "a network arrived damaged"};
  return grpc::Status::OK;
}

}  // namespace

Connection::Connection(std::string address, v1::Role role,
                       std::function<void(std::string_view)> log,
                       std::optional<Credentials> credentials,
                       std::shared_ptr<WorkerCounts> counts)
    : counts_(std::move(counts)),
      client_(std::make_unique<RetryingClient>(std::move(address),
                                               std::move(credentials),
                                               std::move(log), *counts_)) {
  caller_.set_protocol_version(v1::PROTOCOL_VERSION);
  caller_.set_worker_id(NewUniqueId());
  caller_.set_process_id(ProcessId());
  caller_.set_role(role);
  caller_.set_name(absl::StrCat(HostName(), ":", getpid()));
}

Connection::~Connection() = default;

v1::Caller Connection::caller() const {
  const Usage usage = reports_usage_ ? ProcessUsage() : Usage();
  const absl::MutexLock lock(mutex_);
  v1::Caller caller = caller_;
  caller.set_core_seconds(usage.core_seconds);
  caller.set_gpu_seconds(usage.gpu_seconds);
  return caller;
}

uint64_t Connection::worker_id() const { return caller().worker_id(); }

bool Connection::waiting() const { return client_->waiting(); }

void Connection::SetBackend(std::string_view description) {
  const absl::MutexLock lock(mutex_);
  caller_.set_backend(description);
}

void Connection::SetAnchors(std::span<const std::string> names,
                            std::span<const uint64_t> players) {
  const absl::MutexLock lock(mutex_);
  caller_.mutable_anchors()->Assign(names.begin(), names.end());
  caller_.mutable_anchor_players()->Assign(players.begin(), players.end());
}

absl::StatusOr<v1::Config> Connection::Join(const std::stop_token& stop) {
  v1::JoinRequest request;
  *request.mutable_caller() = caller();
  SPAR_ASSIGN_OR_RETURN(const v1::JoinReply reply,
                        Call(*client_, &Stub::Join, request, stop));
  const absl::MutexLock lock(mutex_);
  caller_.set_run_id(reply.run_id());
  return reply.config();
}

absl::StatusOr<v1::AwaitModelReply> Connection::AwaitModel(
    uint64_t known_id, const std::stop_token& stop) {
  v1::AwaitModelRequest request;
  *request.mutable_caller() = caller();
  request.set_known_id(known_id);
  request.set_wait_ms(kWaitMilliseconds);
  return Call(*client_, &Stub::AwaitModel, request, stop);
}

absl::Status Connection::Fetch(const v1::ModelInfo& model, std::string* file,
                               const std::stop_token& stop) {
  v1::FetchModelRequest request;
  *request.mutable_caller() = caller();
  request.set_id(model.id());
  request.set_packed(true);
  SPAR_RETURN_IF_ERROR(client_->Call(
      [&](Stub& stub, grpc::ClientContext& context) {
        return Download(stub, context, request, model, file);
      },
      TimeoutFor(model.bytes()), stop));
  counts_->model_steps = model.steps();
  ++counts_->models_fetched;
  return absl::OkStatus();
}

absl::StatusOr<std::string> Connection::FetchModel(
    const v1::ModelInfo& model, const std::stop_token& stop) {
  std::string file;
  SPAR_RETURN_IF_ERROR(Fetch(model, &file, stop));
  return file;
}

absl::Status Connection::SkimModel(const v1::ModelInfo& model,
                                   const std::stop_token& stop) {
  return Fetch(model, nullptr, stop);
}

absl::StatusOr<v1::SubmitGamesReply> Connection::SubmitGames(
    v1::SubmitGamesRequest request, const std::stop_token& stop) {
  *request.mutable_caller() = caller();
  auto reply = Call(*client_, &Stub::SubmitGames, request, stop);
  if (reply.ok()) {
    counts_->games_stored += reply->stored() + reply->duplicates();
    counts_->games_rejected += reply->rejections_size();
  }
  return reply;
}

absl::Status Connection::Train(std::string_view gpu,
                               absl::FunctionRef<void(NextOrder)> follow,
                               const std::stop_token& stop) {
  v1::TrainRequest request;
  *request.mutable_caller() = caller();
  request.set_gpu(gpu);
  const auto attempt = [&](Stub& stub, grpc::ClientContext& context) {
    const auto reader = stub.Train(&context, request);
    bool open = true;
    follow([&]() -> std::optional<v1::TrainerOrder> {
      v1::TrainerOrder order;
      open = open && reader->Read(&order);
      if (!open) return std::nullopt;
      return order;
    });
    if (!open) return reader->Finish();
    context.TryCancel();
    for (v1::TrainerOrder unwanted; reader->Read(&unwanted);) {
    }
    reader->Finish();
    return grpc::Status::OK;
  };
  return client_->Call(attempt, absl::InfiniteDuration(), stop);
}

absl::StatusOr<v1::RendezvousReply> Connection::Rendezvous(
    v1::RendezvousRequest request, const std::stop_token& stop) {
  *request.mutable_caller() = caller();
  return Call(*client_, &Stub::Rendezvous, request, stop);
}

absl::StatusOr<v1::LeasePairsReply> Connection::LeasePairs(
    int max_pairs, const std::stop_token& stop) {
  v1::LeasePairsRequest request;
  *request.mutable_caller() = caller();
  request.set_max_pairs(max_pairs);
  request.set_wait_ms(kWaitMilliseconds);
  return Call(*client_, &Stub::LeasePairs, request, stop);
}

absl::StatusOr<v1::ReportPairsReply> Connection::ReportPairs(
    v1::ReportPairsRequest request, const std::stop_token& stop) {
  *request.mutable_caller() = caller();
  auto reply = Call(*client_, &Stub::ReportPairs, request, stop);
  if (reply.ok()) counts_->gate_pairs += request.results_size();
  return reply;
}

absl::StatusOr<v1::SendVerdictReply> Connection::SendVerdict(
    int64_t match_id, v1::Verdict verdict, const std::stop_token& stop) {
  v1::SendVerdictRequest request;
  *request.mutable_caller() = caller();
  request.set_match_id(match_id);
  request.set_verdict(verdict);
  auto reply = Call(*client_, &Stub::SendVerdict, request, stop);
  if (reply.ok() && reply->accepted()) ++counts_->verdicts;
  return reply;
}

absl::StatusOr<v1::LeaseBoutReply> Connection::LeaseBout(
    const std::stop_token& stop) {
  v1::LeaseBoutRequest request;
  *request.mutable_caller() = caller();
  return Call(*client_, &Stub::LeaseBout, request, stop);
}

absl::Status Connection::ReportBout(v1::ReportBoutRequest request,
                                    const std::stop_token& stop) {
  *request.mutable_caller() = caller();
  const auto reply = Call(*client_, &Stub::ReportBout, request, stop);
  if (reply.ok()) counts_->rating_pairs += request.results_size();
  return reply.status();
}

absl::StatusOr<v1::RunStatus> Connection::GetStatus(
    const std::stop_token& stop) {
  return Call(*client_, &Stub::GetStatus, v1::GetStatusRequest(), stop);
}

}  // namespace spar::rpc
