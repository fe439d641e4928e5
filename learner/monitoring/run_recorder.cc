#include "learner/monitoring/run_recorder.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/sleep.h"
#include "learner/monitoring/run_scalars.h"

namespace spar {

RunRecorder::RunRecorder(Path dir, std::function<v1::RunStatus()> describe,
                         std::function<void(std::string_view)> log,
                         absl::Duration interval)
    : describe_(std::move(describe)),
      log_(std::move(log)),
      file_(std::move(dir)),
      last_(describe_()),
      earlier_(last_) {
  Record(last_);
  thread_ = std::jthread(std::bind_front(&RunRecorder::Follow, this, interval));
}

void RunRecorder::Follow(absl::Duration interval, const std::stop_token& stop) {
  while (SleepFor(interval, stop)) {
    v1::RunStatus now = describe_();
    if (now.steps() != last_.steps()) Record(std::move(now));
  }
  Record(describe_());
}

void RunRecorder::Record(v1::RunStatus now) {
  // A point that replaces the last one covers that one's span too.
  if (now.steps() != last_.steps()) earlier_ = std::move(last_);
  last_ = std::move(now);
  const absl::Status status =
      file_.Write(absl::Now(), last_.steps(), RunScalars(earlier_, last_));
  if (!std::exchange(failing_, !status.ok()) && failing_) {
    log_(absl::StrCat("warning: TensorBoard's curves will have a gap: ",
                      status.message()));
  }
}

}  // namespace spar
