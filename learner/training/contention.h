#ifndef SPAR_LEARNER_TRAINING_CONTENTION_H_
#define SPAR_LEARNER_TRAINING_CONTENTION_H_

#include <cstdint>
#include <utility>

#include "base/files.h"

namespace spar::learner {

// How much other programs slow a thread down, by the time for which it waits
// for a core. One thread makes all the calls.
class Contention {
 public:
  explicit Contention(Path schedstat = "/proc/thread-self/schedstat")
      : schedstat_(std::move(schedstat)) {}

  // The threads that want each core, lately: 1 on a quiet machine.
  int Measure();

 private:
  Path schedstat_;
  int64_t running_ = 0;  // Nanoseconds, when the factor was last worked out.
  int64_t waiting_ = 0;
  int factor_ = 1;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_CONTENTION_H_
