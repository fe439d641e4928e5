#ifndef SPAR_CLI_OTHER_GPUS_H_
#define SPAR_CLI_OTHER_GPUS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/task_group.h"
#include "learner/learner.h"

// A learner trains on one GPU, and puts the machine's others to work. The run
// goes on without any of those that fails.

namespace spar::cli {

// As devices. None if `device` names one by its number.
absl::StatusOr<std::vector<std::string>> OtherGpus(const std::string& device);

// Runs `spar trainer` there. It is a process of its own, as NCCL's ranks can
// deadlock within one. `credentials` is a folder, or empty.
Task TrainerOn(const std::string& device, const learner::Learner& learner,
               const std::string& credentials, const learner::Notify& notify);

// Tells of the task's failure, and returns none.
Task Dispensable(Task task, std::string name, learner::Notify notify);

}  // namespace spar::cli

#endif  // SPAR_CLI_OTHER_GPUS_H_
