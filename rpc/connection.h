#ifndef SPAR_RPC_CONNECTION_H_
#define SPAR_RPC_CONNECTION_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/service.pb.h"
#include "rpc/credentials.h"
#include "rpc/worker_counts.h"

namespace spar::rpc {

class RetryingClient;

// A worker's connection to its learner. Each method is one call of
// service.proto, with the caller filled in. It is repeated for as long as the
// learner is away, and gives kCancelled once a stop is requested. Thread-safe.
class Connection {
 public:
  // `address` is as for ResolveAddress. `log` hears of outages and their ends.
  Connection(
      std::string address, v1::Role role,
      std::function<void(std::string_view)> log,
      std::optional<Credentials> credentials = std::nullopt,
      std::shared_ptr<WorkerCounts> counts = std::make_shared<WorkerCounts>());
  ~Connection();

  uint64_t worker_id() const;
  // Whether the last attempt at a call found no learner.
  bool waiting() const;
  // What the learner shows of this worker, such as "winograd float32".
  void SetBackend(std::string_view description);
  // For a simulated actor, which shares its process with thousands.
  void LeaveOutUsage() { reports_usage_ = false; }
  // The anchors that this worker can play, as in Caller.
  void SetAnchors(std::span<const std::string> names,
                  std::span<const uint64_t> players);

  // Comes first, and binds the worker to the learner's run: the learner of any
  // other run gives kFailedPrecondition from then on.
  absl::StatusOr<v1::Config> Join(const std::stop_token& stop);

  absl::StatusOr<v1::AwaitModelReply> AwaitModel(uint64_t known_id,
                                                 const std::stop_token& stop);
  // The model's file, checked against `model`. kNotFound if it is gone.
  absl::StatusOr<std::string> FetchModel(const v1::ModelInfo& model,
                                         const std::stop_token& stop);
  // The same for a simulated actor, which checks each chunk and keeps none.
  absl::Status SkimModel(const v1::ModelInfo& model,
                         const std::stop_token& stop);
  absl::StatusOr<v1::SubmitGamesReply> SubmitGames(
      v1::SubmitGamesRequest request, const std::stop_token& stop);

  // Gives the next order, or none once the group has ended.
  using NextOrder = absl::FunctionRef<std::optional<v1::TrainerOrder>()>;
  // The call lasts until `follow` returns.
  absl::Status Train(std::string_view gpu,
                     absl::FunctionRef<void(NextOrder)> follow,
                     const std::stop_token& stop);
  absl::StatusOr<v1::RendezvousReply> Rendezvous(v1::RendezvousRequest request,
                                                 const std::stop_token& stop);

  absl::StatusOr<v1::LeasePairsReply> LeasePairs(int max_pairs,
                                                 const std::stop_token& stop);
  absl::StatusOr<v1::ReportPairsReply> ReportPairs(
      v1::ReportPairsRequest request, const std::stop_token& stop);
  absl::StatusOr<v1::SendVerdictReply> SendVerdict(int64_t match_id,
                                                   v1::Verdict verdict,
                                                   const std::stop_token& stop);

  absl::StatusOr<v1::LeaseBoutReply> LeaseBout(const std::stop_token& stop);
  absl::Status ReportBout(v1::ReportBoutRequest request,
                          const std::stop_token& stop);

  absl::StatusOr<v1::RunStatus> GetStatus(const std::stop_token& stop);

 private:
  v1::Caller caller() const;
  // `file` may be null.
  absl::Status Fetch(const v1::ModelInfo& model, std::string* file,
                     const std::stop_token& stop);

  const std::shared_ptr<WorkerCounts> counts_;
  const std::unique_ptr<RetryingClient> client_;
  std::atomic<bool> reports_usage_ = true;
  mutable absl::Mutex mutex_;
  v1::Caller caller_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::rpc

#endif  // SPAR_RPC_CONNECTION_H_
