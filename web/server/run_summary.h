#ifndef SPAR_WEB_SERVER_RUN_SUMMARY_H_
#define SPAR_WEB_SERVER_RUN_SUMMARY_H_

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "proto/service.pb.h"
#include "web/server/json.h"
#include "web/server/run_files.h"

namespace spar::web {

// Called only while a learner has the run locked.
using StatusQuery = std::function<absl::StatusOr<v1::RunStatus>()>;

inline constexpr int kMostHistoryPoints = 400;

// Losses and speeds at evenly spaced times up to `now`, as a list of Reading of
// web/page/types.d.ts. It reads no more of a long run than of a short one.
absl::StatusOr<Json> ReadHistory(learner::RunDatabase& database,
                                 const v1::RunStatus& now);

// The files know nothing of workers, nor of training since the checkpoint.
enum class StatusSource : uint8_t { kLearner, kFiles };

// What the run is doing or waiting for, in a sentence or two.
std::string Headline(const v1::RunStatus& status, StatusSource source);

// Tells where a run stands. However many pages ask, it rests between one look
// and the next. Thread-safe.
class RunWatch {
 public:
  RunWatch(RunFiles run, StatusQuery ask)
      : run_(std::move(run)), ask_(std::move(ask)) {}

  // As a Run of web/page/types.d.ts.
  absl::StatusOr<Json> Report();
  // The same from the status of a learner that is about to leave the run. That
  // report is then the last.
  absl::StatusOr<Json> ReportEnd(v1::RunStatus last);

 private:
  absl::StatusOr<Json> Look() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const RunFiles run_;
  const StatusQuery ask_;

  absl::Mutex mutex_;
  Json report_ ABSL_GUARDED_BY(mutex_);
  absl::Time good_until_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  // What the files said, when they were as the stamp has it.
  v1::RunStatus stored_ ABSL_GUARDED_BY(mutex_);
  std::string stamp_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_RUN_SUMMARY_H_
