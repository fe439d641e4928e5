#ifndef SPAR_EVALUATOR_EVALUATOR_H_
#define SPAR_EVALUATOR_EVALUATOR_H_

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/core_budget.h"
#include "evaluator/anchors.h"
#include "net/backends/select/load_network.h"
#include "rpc/credentials.h"
#include "rpc/worker_counts.h"

namespace spar::evaluator {

struct EvaluatorOptions {
  std::string learner;  // HOST:PORT, or @FILE for a file that holds that.
  std::optional<rpc::Credentials> credentials;
  net::BackendOptions backend;
  int threads = 1;  // Each plays its own share of a match.
  // The share of those threads' time that rating games may take. Unset, it is
  // the run's rating.compute_share.
  std::optional<double> spare_share;
  // The only way in which it comes to start a program or to read a model file.
  OwnAnchors anchors;
  // Times its rests, its reports and the limits on rating bouts.
  std::function<bool(absl::Duration, const std::stop_token&)> sleep = SleepFor;
  // Is told of connections and verdicts. Several threads call it.
  std::function<void(std::string_view)> log = [](std::string_view) {};
  std::shared_ptr<rpc::WorkerCounts> counts =
      std::make_shared<rpc::WorkerCounts>();
};

// Plays a learner's gate matches as urgent work within the budget, and its
// rating games in the time left over, until `stop`. It waits for a learner that
// is not there.
absl::Status RunEvaluator(const EvaluatorOptions& options, CoreBudget& budget,
                          std::stop_token stop);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_EVALUATOR_H_
