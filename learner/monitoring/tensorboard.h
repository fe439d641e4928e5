#ifndef SPAR_LEARNER_MONITORING_TENSORBOARD_H_
#define SPAR_LEARNER_MONITORING_TENSORBOARD_H_

#include <cstdint>
#include <fstream>
#include <functional>
#include <limits>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/files.h"
#include "proto/service.pb.h"

namespace spar::learner {

// One point of a curve. A slash in the tag groups the curves.
struct Scalar {
  std::string tag;
  double value = 0;
};

// Adds a file to a folder of TensorBoard event files, which one process at a
// time may write.
class EventFile {
 public:
  explicit EventFile(Path dir) : dir_(std::move(dir)) {}

  // Replaces whatever the folder holds for this step and later ones, so that a
  // run that goes back to a checkpoint still has one line on each chart. After
  // a failure, the next call begins a new file.
  absl::Status Write(absl::Time time, int64_t step,
                     std::span<const Scalar> scalars);

 private:
  absl::Status Begin(absl::Time time);

  const Path dir_;
  Path path_;
  std::ofstream file_;
  // Nothing is known of the files before this one.
  int64_t last_step_ = std::numeric_limits<int64_t>::max();
};

// `body` in TFRecord framing: its length and itself, each with a checksum.
std::string TfRecord(std::string_view body);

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

#endif  // SPAR_LEARNER_MONITORING_TENSORBOARD_H_
