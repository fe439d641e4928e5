#ifndef SPAR_LEARNER_MONITORING_HOLDUPS_H_
#define SPAR_LEARNER_MONITORING_HOLDUPS_H_

#include <cstdint>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "proto/service.pb.h"

namespace spar {

// Tells what a live run lacks, from its status as time goes by. Thread-safe.
class Holdups {
 public:
  // A learner that is ahead of its actors waits often, but not for this long.
  static constexpr double kDataPatienceSeconds = 30;

  enum class Appetite : uint8_t {
    kFed,     // Training has the positions for another step.
    kHungry,  // It has not.
    kSated,   // Training is over.
  };

  // Fills in the holdups of a status that has all else. Nothing is held to have
  // been lacking before the first call.
  void Describe(const v1::Config& config, Appetite appetite,
                v1::RunStatus& status);

 private:
  // The run's age when it last had each thing.
  struct LastHad {
    double actor;
    double evaluator;
    double data;
    int64_t steps;
  };

  LastHad Note(Appetite appetite, const v1::RunStatus& status);

  absl::Mutex mutex_;
  std::optional<LastHad> last_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar

#endif  // SPAR_LEARNER_MONITORING_HOLDUPS_H_
