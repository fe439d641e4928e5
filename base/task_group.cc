#include "base/task_group.h"

#include <thread>

#include "absl/synchronization/mutex.h"

namespace spar {

absl::Status RunTogether(const std::vector<Task>& tasks,
                         const std::stop_token& stop) {
  std::stop_source all;
  const std::stop_callback forward(stop, [&all] { all.request_stop(); });
  absl::Mutex mutex;
  absl::Status first_error;
  const auto run = [&](const Task& task) {
    const absl::Status status = task(all.get_token());
    if (status.ok() || (absl::IsCancelled(status) && all.stop_requested())) {
      return;
    }
    const absl::MutexLock lock(mutex);
    first_error.Update(status);
    all.request_stop();
  };

  std::vector<std::jthread> threads;
  threads.reserve(tasks.size());
  for (const Task& task : tasks) threads.emplace_back(run, std::cref(task));
  threads.clear();
  return first_error;
}

}  // namespace spar
