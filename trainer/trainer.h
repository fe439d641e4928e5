#ifndef SPAR_TRAINER_TRAINER_H_
#define SPAR_TRAINER_TRAINER_H_

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/core_budget.h"
#include "rpc/credentials.h"
#include "rpc/worker_counts.h"

namespace spar::trainer {

struct WorkerOptions {
  std::string learner;  // HOST:PORT, or @FILE for a file that holds that.
  std::optional<rpc::Credentials> credentials;
  std::string device = "auto";
  // Is told of connections made and lost. Several threads call it.
  std::function<void(std::string_view)> log = [](std::string_view) {};
  std::shared_ptr<rpc::WorkerCounts> counts =
      std::make_shared<rpc::WorkerCounts>();
};

// Takes part in a learner's training steps until `stop`, as urgent work within
// the budget. It waits for a learner that is not there.
absl::Status RunTrainer(const WorkerOptions& options, CoreBudget& budget,
                        const std::stop_token& stop);

}  // namespace spar::trainer

#endif  // SPAR_TRAINER_TRAINER_H_
