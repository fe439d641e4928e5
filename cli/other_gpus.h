#ifndef SPAR_CLI_OTHER_GPUS_H_
#define SPAR_CLI_OTHER_GPUS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/core_budget.h"
#include "base/task_group.h"
#include "learner/learner.h"

// A learner trains on one GPU, and its process on all that the machine has.

namespace spar::cli {

// Those beside the first, as devices. None if `device` names one by its number.
absl::StatusOr<std::vector<std::string>> OtherGpus(const std::string& device);

// A trainer in the learner's process, which joins it as any other does.
Task TrainerOn(const std::string& device, const learner::Learner& learner,
               const learner::LearnerOptions& options, CoreBudget& budget);

}  // namespace spar::cli

#endif  // SPAR_CLI_OTHER_GPUS_H_
