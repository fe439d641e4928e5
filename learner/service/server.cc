#include "learner/service/server.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/clock.h"
#include "base/host.h"
#include "base/status.h"
#include "learner/service/model_notifier.h"
#include "learner/service/model_sender.h"
#include "learner/service/submission_queue.h"
#include "proto/service.grpc.pb.h"
#include "rpc/listener.h"

namespace spar::learner {
namespace {

constexpr size_t kMaxCallerBytes = 16 << 10;
constexpr int kMaxSubmittedGames = 1 << 16;
constexpr int kMaxSubmittedMoves = 1 << 18;

constexpr uint32_t kMaxWaitMs = 5000;
// A call costs as much as checking a game, so the more actors there are, the
// longer each is asked to gather its games.
constexpr int kPauseMsPerActor = 3;
constexpr int kLongestPauseMs = 5000;
// How soon a waiting call notices that it is cancelled or a lease has expired.
constexpr absl::Duration kWaitSlice = absl::Milliseconds(200);

absl::Status CheckCaller(const v1::Caller& caller, std::string_view run_id) {
  if (caller.protocol_version() != v1::PROTOCOL_VERSION) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the learner speaks protocol version ", v1::PROTOCOL_VERSION,
        " and this worker version ", caller.protocol_version(),
        "; run the same release of Spar on both"));
  }
  if (caller.run_id() != run_id) {
    return absl::FailedPreconditionError(
        "the learner has another run than the one that this worker joined; "
        "restart the worker to join it");
  }
  if (caller.worker_id() == 0) return BadInput("the caller has no worker_id");
  if (const size_t bytes = caller.ByteSizeLong(); bytes > kMaxCallerBytes) {
    return BadInput("the caller takes ", bytes, " bytes, but the limit is ",
                    kMaxCallerBytes);
  }
  return absl::OkStatus();
}

// Bounds the memory that one request's games can take as samples.
absl::Status CheckSubmissionSize(const v1::SubmitGamesRequest& request) {
  int64_t moves = 0;
  for (const v1::GameRecord& game : request.games()) moves += game.moves_size();
  if (request.games_size() <= kMaxSubmittedGames && moves <= kMaxSubmittedMoves)
    return absl::OkStatus();
  return BadInput("the request has ", request.games_size(), " games and ",
                  moves, " moves, but the limits are ", kMaxSubmittedGames,
                  " and ", kMaxSubmittedMoves);
}

// Calls `attempt` with a timeout until it succeeds or the wait is over.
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

grpc::Status Verbatim(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

grpc::Status ReportRefused(const absl::Status& cause) {
  return absl::IsInvalidArgument(cause) ? Verbatim(cause) : Unavailable(cause);
}

// gRPC gives "ipv4:10.0.0.1:80" or "ipv6:%5B::1%5D:80", and no address for a
// connection that the listener has handed to it, which is on loopback.
std::string HostOf(const grpc::ServerContext& context) {
  const std::string peer =
      absl::StrReplaceAll(context.peer(), {{"%5B", "["}, {"%5D", "]"}});
  return HostPort::Parse(peer.substr(peer.find(':') + 1))
      .value_or(HostPort())
      .host;
}

WorkerRegistry::Work WorkIn(const auto& results) {
  WorkerRegistry::Work work = {.games = 2 * results.size()};
  for (const v1::PairResult& pair : results) work.positions += pair.moves();
  return work;
}

// Actors come by the thousand, so their calls hold no thread while they wait.
using ActorsByCallback = v1::Learner::WithCallbackMethod_AwaitModel<
    v1::Learner::WithRawCallbackMethod_FetchModel<
        v1::Learner::WithCallbackMethod_SubmitGames<v1::Learner::Service>>>;

class LearnerService final : public ActorsByCallback, public Server {
 public:
  // With two threads, one checks games while the other waits for the disk.
  LearnerService(const Parts& run, int threads)
      : run_(run),
        notifier_(run.model_cache),
        submissions_(std::bind_front(&LearnerService::Store, this),
                     std::max(threads, 2), {}) {}

  // The listener waits for every call to be answered.
  ~LearnerService() override {
    submissions_.Close();
    notifier_.Close();
    listener_.reset();
  }

  absl::Status Listen(const LearnerOptions& options) {
    SPAR_ASSIGN_OR_RETURN(
        listener_, rpc::Listener::ForService(
                       options.listen, *this, options.credentials,
                       options.insecure ? rpc::Listener::Audience::kAnyone
                                        : rpc::Listener::Audience::kOwner,
                       refused_calls_));
    return absl::OkStatus();
  }

  int port() const override { return listener_->port(); }

  void DescribeLoad(v1::RunStatus& status) const override {
    submissions_.Describe(status);
    status.set_refused_calls(refused_calls_);
  }

  bool HasBacklog() const override {
    return submissions_.HasBacklog(SteadyNow());
  }

  grpc::Status Join(grpc::ServerContext* /*context*/,
                    const v1::JoinRequest* request,
                    v1::JoinReply* reply) override {
    v1::Caller caller = request->caller();
    if (caller.run_id().empty()) caller.set_run_id(run_.run_id);
    if (auto status = Admit(caller); !status.ok()) return status;
    reply->set_run_id(run_.run_id);
    *reply->mutable_config() = run_.config;
    return grpc::Status::OK;
  }

  grpc::ServerUnaryReactor* AwaitModel(grpc::CallbackServerContext* context,
                                       const v1::AwaitModelRequest* request,
                                       v1::AwaitModelReply* reply) override {
    grpc::ServerUnaryReactor* call = context->DefaultReactor();
    if (auto status = Admit(request->caller()); !status.ok()) {
      call->Finish(status);
      return call;
    }
    *reply->mutable_self_play() = run_.config.self_play();
    notifier_.Await(
        request->known_id(),
        absl::Milliseconds(std::min(request->wait_ms(), kMaxWaitMs)),
        [call, reply](const v1::ModelInfo& offer) {
          *reply->mutable_model() = offer;
          call->Finish(grpc::Status::OK);
        });
    return call;
  }

  ModelSender::Call* FetchModel(grpc::CallbackServerContext* /*context*/,
                                const grpc::ByteBuffer* message) override {
    grpc::ByteBuffer bytes = *message;
    v1::FetchModelRequest request;
    grpc::Status status =
        grpc::SerializationTraits<v1::FetchModelRequest>::Deserialize(&bytes,
                                                                      &request);
    if (status.ok()) status = Admit(request.caller());
    if (!status.ok()) return ModelSender::Refuse(status);
    if (const SharedModel model = run_.model_cache.Find(request.id()))
      return sender_.Send(*model, request.packed());
    return ModelSender::Refuse({grpc::NOT_FOUND, "that model is gone"});
  }

  grpc::ServerUnaryReactor* SubmitGames(grpc::CallbackServerContext* context,
                                        const v1::SubmitGamesRequest* request,
                                        v1::SubmitGamesReply* reply) override {
    grpc::ServerUnaryReactor* call = context->DefaultReactor();
    grpc::Status status = Admit(request->caller());
    if (status.ok()) status = Verbatim(CheckSubmissionSize(*request));
    if (!status.ok()) {
      call->Finish(status);
      return call;
    }
    submissions_.Push(
        *request, [call, reply](absl::StatusOr<v1::SubmitGamesReply> answer) {
          if (answer.ok()) reply->Swap(&*answer);
          call->Finish(Verbatim(answer.status()));
        });
    return call;
  }

  grpc::Status Train(grpc::ServerContext* context,
                     const v1::TrainRequest* request,
                     grpc::ServerWriter<v1::TrainerOrder>* writer) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const auto send = [writer](const v1::TrainerOrder& order) {
      return writer->Write(order);
    };
    const auto is_cancelled = [context] { return context->IsCancelled(); };
    return Verbatim(
        run_.trainers.Train({request->caller().worker_id(), HostOf(*context),
                             request->gpu(), send, is_cancelled}));
  }

  grpc::Status Rendezvous(grpc::ServerContext* /*context*/,
                          const v1::RendezvousRequest* request,
                          v1::RendezvousReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    auto answer = run_.trainers.Rendezvous(*request);
    if (answer.ok()) reply->Swap(&*answer);
    return Verbatim(answer.status());
  }

  grpc::Status LeasePairs(grpc::ServerContext* context,
                          const v1::LeasePairsRequest* request,
                          v1::LeasePairsReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    Gate& gate = run_.gate;
    const auto lease = [&] {
      *reply = gate.Lease(*request, run_.age());
      if (auto bout =
              run_.rating_scheduler.LeaseClosing(*request, run_.age())) {
        *reply->mutable_closing_bout() = *std::move(bout);
        return true;
      }
      return !reply->pairs().empty() || gate.IsVerdictDue();
    };
    if (lease()) return grpc::Status::OK;
    LongPoll(*context, request->wait_ms(), [&](absl::Duration timeout) {
      gate.AwaitMatchOtherThan(reply->match().id(), timeout);
      return !context->IsCancelled() && lease();
    });
    return grpc::Status::OK;
  }

  grpc::Status ReportPairs(grpc::ServerContext* /*context*/,
                           const v1::ReportPairsRequest* request,
                           v1::ReportPairsReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const auto totals = run_.gate.Report(*request, run_.age());
    if (!totals.ok()) return ReportRefused(totals.status());
    run_.workers.RecordWork(request->caller().worker_id(),
                            WorkIn(request->results()), run_.age());
    *reply->mutable_totals() = *totals;
    return grpc::Status::OK;
  }

  grpc::Status SendVerdict(grpc::ServerContext* /*context*/,
                           const v1::SendVerdictRequest* request,
                           v1::SendVerdictReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const auto decision = run_.gate.Decide(*request);
    if (!decision.ok()) return Unavailable(decision.status());
    *reply = *decision;
    return grpc::Status::OK;
  }

  grpc::Status LeaseBout(grpc::ServerContext* /*context*/,
                         const v1::LeaseBoutRequest* request,
                         v1::LeaseBoutReply* reply) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    *reply = run_.rating_scheduler.Lease(request->caller(), run_.age());
    return grpc::Status::OK;
  }

  grpc::Status ReportBout(grpc::ServerContext* /*context*/,
                          const v1::ReportBoutRequest* request,
                          v1::ReportBoutReply* /*reply*/) override {
    if (auto status = Admit(request->caller()); !status.ok()) return status;
    const absl::Status status =
        run_.rating_scheduler.Report(*request, run_.age());
    if (!status.ok()) return ReportRefused(status);
    run_.workers.RecordWork(request->caller().worker_id(),
                            WorkIn(request->results()), run_.age());
    return grpc::Status::OK;
  }

  grpc::Status GetStatus(grpc::ServerContext* /*context*/,
                         const v1::GetStatusRequest* /*request*/,
                         v1::RunStatus* reply) override {
    *reply = run_.describe();
    DescribeLoad(*reply);
    std::error_code ignored;
    reply->set_best(std::filesystem::absolute(reply->best(), ignored).string());
    return grpc::Status::OK;
  }

  grpc::Status PauseTraining(grpc::ServerContext* /*context*/,
                             const v1::PauseTrainingRequest* request,
                             v1::PauseTrainingReply* /*reply*/) override {
    run_.paused = request->paused();
    return grpc::Status::OK;
  }

 private:
  grpc::Status Admit(const v1::Caller& caller) {
    run_.lock.Confirm();
    const absl::Status status = CheckCaller(caller, run_.run_id);
    if (status.ok()) run_.workers.RecordCall(caller, run_.age());
    return Verbatim(status);
  }

  absl::StatusOr<SubmissionQueue::Replies> Store(
      SubmissionQueue::Requests requests) {
    run_.lock.Confirm();
    // As before these games, or every large batch would bring on a rest.
    const bool rest = run_.actors_rest;
    SPAR_ASSIGN_OR_RETURN(auto receipts, run_.ingester.Submit(requests));
    const double now = run_.age();
    const int actors = run_.workers.Count(v1::ROLE_ACTOR, now);
    SubmissionQueue::Replies replies;
    for (size_t i = 0; i < requests.size(); ++i) {
      auto& [reply, positions] = receipts[i];
      const uint64_t actor = requests[i]->caller().worker_id();
      run_.workers.RecordWork(actor, {reply.stored(), positions}, now);
      run_.workers.RecordRejections(actor, reply);
      reply.set_pause_ms(std::min(actors * kPauseMsPerActor, kLongestPauseMs));
      reply.set_rest(rest);
      reply.set_simulations(run_.balance.simulations());
      replies.push_back(std::move(reply));
    }
    return replies;
  }

  const Parts run_;
  ModelNotifier notifier_;
  ModelSender sender_;
  SubmissionQueue submissions_;
  std::atomic<int64_t> refused_calls_ = 0;
  std::unique_ptr<rpc::Listener> listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const LearnerOptions& options, const Parts& run) {
  auto service =
      std::make_unique<LearnerService>(run, options.resources.threads);
  SPAR_RETURN_IF_ERROR(service->Listen(options));
  return service;
}

}  // namespace spar::learner
