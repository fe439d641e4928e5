#ifndef SPAR_LEARNER_SERVICE_SERVER_H_
#define SPAR_LEARNER_SERVICE_SERVER_H_

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "learner/options.h"
#include "proto/service.pb.h"

// What the learner asks of a request before it acts on it. The errors are those
// of service.proto.

namespace spar::learner {

absl::Status CheckCaller(const v1::Caller& caller, std::string_view run_id);

// Bounds the memory that one request's games can take as samples.
absl::Status CheckSubmissionSize(const v1::SubmitGamesRequest& request);

struct OpenRun;

// Serves service.proto for a run, until it is destroyed. Thread-safe.
class Server {
 public:
  // The run's cache must have a model on offer.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const LearnerOptions& options, OpenRun& run);

  virtual ~Server() = default;

  virtual int port() const = 0;
  // Fills in the status's counts of queued bytes and of calls turned away.
  virtual void DescribeLoad(v1::RunStatus& status) const = 0;
  // Whether games wait to be stored, here or with the actors.
  virtual bool HasBacklog() const = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_SERVER_H_
