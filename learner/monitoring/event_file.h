#ifndef SPAR_LEARNER_MONITORING_EVENT_FILE_H_
#define SPAR_LEARNER_MONITORING_EVENT_FILE_H_

#include <cstdint>
#include <fstream>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/files.h"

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

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_EVENT_FILE_H_
