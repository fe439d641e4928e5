#ifndef SPAR_ENGINE_GAME_CLOCK_H_
#define SPAR_ENGINE_GAME_CLOCK_H_

#include "absl/time/time.h"

namespace spar {

// Main time, and then Canadian overtime: each period is for so many moves.
struct TimeControl {
  absl::Duration main = absl::InfiniteDuration();
  absl::Duration period = absl::ZeroDuration();
  int period_moves = 0;  // 0 for no overtime.
};

// One side's clock.
class GameClock {
 public:
  explicit GameClock(const TimeControl& control = {});

  // Takes the referee's word. `moves` is 0 in main time.
  void Set(absl::Duration left, int moves);
  // Runs the clock for one move.
  void Spend(absl::Duration time);

  // The time to give the next move, if about `moves_to_come` follow it.
  absl::Duration Allowance(int moves_to_come) const;

 private:
  TimeControl control_;
  absl::Duration left_;
  int moves_ = 0;  // Still to be made in this period; 0 in main time.
};

}  // namespace spar

#endif  // SPAR_ENGINE_GAME_CLOCK_H_
