#ifndef SPAR_LEARNER_ROLLBACKS_H_
#define SPAR_LEARNER_ROLLBACKS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "learner/notify.h"

namespace spar {

struct OpenRun;

// Takes training that has diverged back to the last checkpoint.
class Rollbacks {
 public:
  // Once there have been more than training.max_rollbacks in a row, it still
  // rolls back, and returns the error that ends the run.
  absl::Status RollBack(OpenRun& run, std::string_view cause,
                        const Notify& notify);

  // A checkpoint ends the row, if there has been a step since the last
  // rollback.
  void NoteCheckpoint(int64_t steps) {
    if (steps > last_at_step_) in_a_row_ = 0;
  }

 private:
  int in_a_row_ = 0;
  int64_t last_at_step_ = 0;
};

}  // namespace spar

#endif  // SPAR_LEARNER_ROLLBACKS_H_
