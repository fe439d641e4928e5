#include "search/game_clock.h"

#include <algorithm>

namespace spar::search {
namespace {

// Early moves matter most, and many searches stop early, so a move may have
// this many even shares of the main time.
constexpr double kUsualShares = 1.5;
constexpr double kMostShares = 4;
// No move takes more of the main time, or of an increment or its share of a
// period.
constexpr double kMostOfMain = 0.25;
constexpr double kMostOfPeriod = 0.9;

// The lag of the moves to come is set aside this many times over, as the game
// may be longer than expected.
constexpr double kLagReserve = 1.5;
// Referees round the time down to seconds, so a few moves tell little of lag.
constexpr absl::Duration kMeanRounding = absl::Milliseconds(500);
constexpr int kMovesToLearnLag = 20;

absl::Duration ShareOfPeriod(absl::Duration left, int moves,
                             absl::Duration lag) {
  if (moves == 0) return absl::ZeroDuration();
  return std::max((kMostOfPeriod * left / moves) - lag, absl::ZeroDuration());
}

}  // namespace

GameClock::GameClock(const TimeControl& control) : control_(control) {
  Wind(control.main, 0);
}

void GameClock::Set(absl::Duration left, int moves) {
  if (moves_made_ > 0 && moves_ == 0 && moves == 0 &&
      left_ != absl::InfiniteDuration())
    unplanned_ += left_ - left;
  Wind(left, moves);
}

void GameClock::Wind(absl::Duration left, int moves) {
  left_ = left;
  moves_ = control_.periods > 0 ? std::min(moves, 1) : moves;
  if (moves_ > 0 || left_ > absl::ZeroDuration() || control_.period_moves == 0)
    return;
  left_ += control_.period;
  moves_ = control_.period_moves;
}

void GameClock::Spend(absl::Duration time, absl::Duration overrun) {
  ++moves_made_;
  unplanned_ += overrun;
  if (moves_ == 1) {
    Wind(control_.period, control_.period_moves);
  } else {
    Wind(left_ + control_.increment - time, std::max(moves_ - 1, 0));
  }
}

TimeBudget GameClock::Budget(int moves_to_come, absl::Duration lag) const {
  lag += UnplannedLag();
  // An increment is like a period for one move, less what it has to repay.
  const absl::Duration increment = ShareOfPeriod(
      control_.increment + std::min(left_, absl::ZeroDuration()), 1, lag);
  if (moves_ > 0) {
    const absl::Duration share = ShareOfPeriod(left_, moves_, lag) + increment;
    return {.usual = share, .most = share};
  }
  const int moves = moves_to_come + 1;
  const absl::Duration spare =
      std::max(left_ - (kLagReserve * moves * lag), absl::ZeroDuration());
  const auto with_overtime = [&](double shares) {
    return (std::min(shares / moves, kMostOfMain) * spare) + increment +
           ShareOfPeriod(control_.period, control_.period_moves, lag);
  };
  return {.usual = with_overtime(kUsualShares),
          .most = with_overtime(kMostShares)};
}

absl::Duration GameClock::UnplannedLag() const {
  return std::max(unplanned_ - kMeanRounding, absl::ZeroDuration()) /
         (moves_made_ + kMovesToLearnLag);
}

}  // namespace spar::search
