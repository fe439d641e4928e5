#ifndef SPAR_EVALUATOR_EVALUATOR_H_
#define SPAR_EVALUATOR_EVALUATOR_H_

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/core_budget.h"
#include "net/select/load_network.h"

namespace spar {

struct EvaluatorOptions {
  std::string learner;  // HOST:PORT, or @FILE for a file that holds that.
  BackendOptions backend;
  int threads = 1;  // Each plays its own share of a match.
  // Is told of connections and verdicts. Several threads call it.
  std::function<void(std::string_view)> log = [](std::string_view) {};
};

// Plays a learner's matches, as urgent work within the budget, until `stop`.
// It waits for a learner that is not there.
absl::Status RunEvaluator(const EvaluatorOptions& options, CoreBudget& budget,
                          std::stop_token stop);

}  // namespace spar

#endif  // SPAR_EVALUATOR_EVALUATOR_H_
