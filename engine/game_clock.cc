#include "engine/game_clock.h"

#include <algorithm>

namespace spar {
namespace {

// The rest covers the lag between us and the referee.
constexpr double kSafeShare = 0.8;

}  // namespace

GameClock::GameClock(const TimeControl& control) : control_(control) {
  Set(control.main, 0);
}

void GameClock::Set(absl::Duration left, int moves) {
  left_ = left;
  moves_ = moves;
  if (moves_ > 0 || left_ > absl::ZeroDuration() || control_.period_moves == 0)
    return;
  left_ += control_.period;
  moves_ = control_.period_moves;
}

void GameClock::Spend(absl::Duration time) {
  if (moves_ == 1) {
    Set(control_.period, control_.period_moves);
  } else {
    Set(left_ - time, std::max(moves_ - 1, 0));
  }
}

absl::Duration GameClock::Allowance(int moves_to_come) const {
  absl::Duration time = left_ / (moves_ > 0 ? moves_ : moves_to_come + 1);
  if (moves_ == 0 && control_.period_moves > 0)
    time += control_.period / control_.period_moves;
  return std::max(kSafeShare * time, absl::ZeroDuration());
}

}  // namespace spar
