#ifndef SPAR_LEARNER_TRAINING_ROLLBACKS_H_
#define SPAR_LEARNER_TRAINING_ROLLBACKS_H_

#include <cstdint>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/gating/gate.h"
#include "learner/notify.h"
#include "learner/service/game_ingester.h"
#include "learner/training/training.h"

namespace spar::learner {

// Takes training that has gone wrong back to good weights. If it goes wrong
// again, it lowers the learning rate, which promotions then raise again.
class Rollbacks {
 public:
  // They must outlast it.
  struct Parts {
    const v1::Config& config;
    const RunFolder& folder;
    const Gate& gate;
    Training& training;
    GameIngester& ingester;
    const Notify& notify;
  };

  Rollbacks(const Parts& run, const v1::Checkpoint& start)
      : run_(run),
        setbacks_(start.setbacks().begin(), start.setbacks().end()) {}

  // Goes back to the last checkpoint, after a divergence. Once there have been
  // more than training.max_rollbacks in a row, it still does, and returns the
  // error that ends the run.
  absl::Status RollBack(std::string_view cause);

  // Acts on the gate's new verdicts. After a much weaker candidate, it goes
  // back to the best network and to the games from before that, and says so.
  absl::StatusOr<bool> ActOnVerdicts(const std::stop_token& stop);

  // A checkpoint ends the row, if there has been a step since the last
  // rollback.
  void NoteCheckpoint(int64_t steps) {
    if (steps > last_at_step_) in_a_row_ = 0;
  }

  // The returns to the best network, in the whole run.
  std::span<const v1::Setback> setbacks() const { return setbacks_; }

 private:
  const Parts run_;
  std::vector<v1::Setback> setbacks_;
  int in_a_row_ = 0;
  int64_t last_at_step_ = 0;
  int64_t last_verdict_ = 0;  // The number of a candidate.
  bool set_back_ = false;     // Since the last promotion.
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_ROLLBACKS_H_
