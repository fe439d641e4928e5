#ifndef SPAR_LEARNER_MONITORING_RUN_RECORDER_H_
#define SPAR_LEARNER_MONITORING_RUN_RECORDER_H_

#include <functional>
#include <stop_token>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "base/files.h"
#include "learner/monitoring/event_file.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The points that TensorBoard shows for `now`. Speeds are means since `before`.
// What has not been measured yet is left out, and not drawn as 0.
std::vector<Scalar> RunScalars(const v1::RunStatus& before,
                               const v1::RunStatus& now);

// Writes a run's curves for TensorBoard: as it is made, at intervals while
// training moves, and as it is destroyed. A write that fails is logged, and
// never stops the run.
class RunRecorder {
 public:
  RunRecorder(Path dir, std::function<v1::RunStatus()> describe,
              std::function<void(std::string_view)> log,
              absl::Duration interval = absl::Seconds(10));

 private:
  void Follow(absl::Duration interval, const std::stop_token& stop);
  void Record(v1::RunStatus now);

  const std::function<v1::RunStatus()> describe_;
  const std::function<void(std::string_view)> log_;
  EventFile file_;
  // Of the last point, and of the last one at another step.
  v1::RunStatus last_;
  v1::RunStatus earlier_;
  bool failing_ = false;
  std::jthread thread_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_RUN_RECORDER_H_
