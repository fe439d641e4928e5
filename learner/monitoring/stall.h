#ifndef SPAR_LEARNER_MONITORING_STALL_H_
#define SPAR_LEARNER_MONITORING_STALL_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/database/run_database.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Fills in the status's stall, if the run has gone long without a promotion.
// The status must have its seconds, games, steps and losses already; the
// database's metrics say what those were before. Only a learner knows whether
// it `has_evaluator`.
absl::Status DescribeStall(const v1::GateConfig& gate,
                           std::span<const Candidate> candidates,
                           std::optional<bool> has_evaluator,
                           RunDatabase& database, v1::RunStatus& status);

// Tells what a live run lacks, from its status as time goes by. Thread-safe.
class ShortageDetector {
 public:
  // Fills in the holdups of a status that has all else. Nothing is held to have
  // been lacking before the first call. `may_step` says that training has the
  // positions for another step.
  void Describe(const v1::Config& config, bool may_step, v1::RunStatus& status);

 private:
  // The run's age when it last had each thing.
  struct LastHad {
    double actor;
    double evaluator;
    double data;
    int64_t steps;
  };

  LastHad Note(bool may_step, const v1::RunStatus& status);

  absl::Mutex mutex_;
  std::optional<LastHad> last_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_STALL_H_
