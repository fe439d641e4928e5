#ifndef SPAR_SEARCH_GAME_CLOCK_H_
#define SPAR_SEARCH_GAME_CLOCK_H_

#include "absl/time/time.h"

namespace spar::search {

// Main time, with a Fischer increment or Canadian overtime.
struct TimeControl {
  absl::Duration main = absl::InfiniteDuration();
  absl::Duration increment = absl::ZeroDuration();  // Added as a turn begins.
  absl::Duration period = absl::ZeroDuration();
  int period_moves = 0;  // That each period is for; 0 for no overtime.
  // Japanese byo-yomi has a number of periods, each for one move. The clock
  // plans never to lose one.
  int periods = 0;
};

// The time for a move, and for one that is still in doubt by then.
struct TimeBudget {
  absl::Duration usual = absl::InfiniteDuration();
  absl::Duration most = absl::InfiniteDuration();
};

// One side's clock, and how its time is shared out among the moves.
class GameClock {
 public:
  explicit GameClock(const TimeControl& control = {});

  // Takes the referee's word, which leaves out the next increment. `moves` is 0
  // in main time, and in byo-yomi the number of periods.
  void Set(absl::Duration left, int moves);
  // Runs the clock for one move, of which `overrun` was beyond its budget.
  void Spend(absl::Duration time, absl::Duration overrun = {});

  // The time to give the next move, if about `moves_to_come` follow it. Each
  // move also loses `lag` on its way to the referee, and more if the moves so
  // far have.
  TimeBudget Budget(int moves_to_come, absl::Duration lag) const;

 private:
  void Wind(absl::Duration left, int moves);
  absl::Duration UnplannedLag() const;

  TimeControl control_;
  absl::Duration left_;
  int moves_ = 0;  // Still to be made in this period; 0 in main time.
  int moves_made_ = 0;
  absl::Duration unplanned_;  // What they have cost beyond budget and lag.
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_GAME_CLOCK_H_
