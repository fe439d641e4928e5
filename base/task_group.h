#ifndef SPAR_BASE_TASK_GROUP_H_
#define SPAR_BASE_TASK_GROUP_H_

#include <functional>
#include <stop_token>
#include <vector>

#include "absl/status/status.h"

namespace spar {

using Task = std::function<absl::Status(const std::stop_token& stop)>;

// Runs each task on a thread of its own, and waits for them all. They are asked
// to stop on `stop`, and when one fails. Returns the first error, of which a
// kCancelled that follows a stop is none.
absl::Status RunTogether(const std::vector<Task>& tasks,
                         const std::stop_token& stop);

}  // namespace spar

#endif  // SPAR_BASE_TASK_GROUP_H_
