#ifndef SPAR_SEARCH_MOVE_TIMER_H_
#define SPAR_SEARCH_MOVE_TIMER_H_

#include <optional>

#include "absl/time/time.h"
#include "search/game_clock.h"
#include "search/puct.h"

namespace spar::search {

// Decides when the search for one move has had enough of the clock.
class MoveTimer {
 public:
  MoveTimer(const TimeBudget& budget, absl::Time start)
      : budget_(budget), start_(start) {}

  // The search goes past its usual time only while the move to play is not the
  // one with the most visits. It stops sooner if no other could get the most in
  // that time, or if the game is decided. It needs at least one visit.
  bool GoOn(const PuctSearch& search, absl::Time now);

 private:
  TimeBudget budget_;
  absl::Time start_;
  std::optional<int> visits_kept_;  // From earlier searches.
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_MOVE_TIMER_H_
