#ifndef SPAR_LEARNER_TRAINING_ROLLBACKS_H_
#define SPAR_LEARNER_TRAINING_ROLLBACKS_H_

#include <cstdint>
#include <stop_token>
#include <string_view>

#include "absl/status/statusor.h"
#include "learner/notify.h"

namespace spar::learner {

struct OpenRun;

// Takes training that has gone wrong back to good weights. If it goes wrong
// again, it lowers the learning rate, which promotions then raise again.
class Rollbacks {
 public:
  // Goes back to the last checkpoint, after a divergence. Once there have been
  // more than training.max_rollbacks in a row, it still does, and returns the
  // error that ends the run.
  absl::Status RollBack(OpenRun& run, std::string_view cause,
                        const Notify& notify);

  // Acts on the gate's new verdicts. After a much weaker candidate, it goes
  // back to the best network and to the games from before that, and says so.
  absl::StatusOr<bool> ActOnVerdicts(OpenRun& run, const Notify& notify,
                                     const std::stop_token& stop);

  // A checkpoint ends the row, if there has been a step since the last
  // rollback.
  void NoteCheckpoint(int64_t steps) {
    if (steps > last_at_step_) in_a_row_ = 0;
  }

 private:
  int in_a_row_ = 0;
  int64_t last_at_step_ = 0;
  int64_t last_verdict_ = 0;  // The number of a candidate.
  bool set_back_ = false;     // Since the last promotion.
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_ROLLBACKS_H_
