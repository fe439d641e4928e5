#include "search/game_clock.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"

namespace spar::search {
namespace {

using absl::Seconds;

TEST(GameClock, WithoutAControlTimeIsUnlimited) {
  GameClock clock;
  clock.Spend(Seconds(100));
  EXPECT_EQ(clock.Budget(50, {}).usual, absl::InfiniteDuration());
}

TEST(GameClock, SuddenDeathOutlastsAGameLongerThanExpected) {
  GameClock clock({.main = Seconds(10)});
  absl::Duration used;
  for (int move = 0; move < 100; ++move) {
    const absl::Duration time = clock.Budget(20, {}).usual;
    clock.Spend(time);
    used += time;
  }
  EXPECT_GT(used, Seconds(9));
  EXPECT_LT(used, Seconds(10));
}

TEST(GameClock, EachPeriodIsSharedAmongItsMovesAndThenRenewed) {
  GameClock clock({.main = {}, .period = Seconds(10), .period_moves = 2});
  EXPECT_EQ(clock.Budget(50, {}).usual, Seconds(4.5));
  clock.Spend(Seconds(5));
  EXPECT_EQ(clock.Budget(50, {}).usual, Seconds(4.5));
  clock.Spend(Seconds(1));
  EXPECT_EQ(clock.Budget(50, {}).usual, Seconds(4.5));
}

TEST(GameClock, TheRefereesWordStands) {
  GameClock clock({.main = Seconds(600)});
  clock.Set(Seconds(5), 1);
  EXPECT_EQ(clock.Budget(50, {}).usual, Seconds(4.5));
  clock.Set(Seconds(-1), 0);
  EXPECT_EQ(clock.Budget(50, {}).usual, Seconds(0));
}

TEST(GameClock, AnIncrementIsSpentAsItComesUnlessItRepaysADebt) {
  GameClock clock({.main = {}, .increment = Seconds(10)});
  EXPECT_EQ(clock.Budget(50, Seconds(1)).most, Seconds(8));
  clock.Spend(Seconds(15));
  EXPECT_EQ(clock.Budget(50, Seconds(1)).most, Seconds(3.5));
}

TEST(GameClock, InByoYomiTheRefereeCountsPeriodsAndNotMoves) {
  GameClock clock(
      {.main = {}, .period = Seconds(10), .period_moves = 1, .periods = 5});
  clock.Set(Seconds(10), 5);
  EXPECT_EQ(clock.Budget(50, Seconds(1)).most, Seconds(8));
}

TEST(GameClock, ALongGameSurvivesTwiceTheLagThatWasExpected) {
  const absl::Duration lag = absl::Milliseconds(20);
  absl::Duration left = Seconds(10);
  GameClock clock({.main = left});
  for (int move = 0; move < 200; ++move) {
    clock.Set(absl::Floor(left, Seconds(1)), 0);
    const absl::Duration time =
        clock.Budget(std::max(190 - move, 50), lag).usual;
    clock.Spend(time + lag);
    left -= time + (2 * lag);
  }
  EXPECT_GT(left, Seconds(0));
}

RC_GTEST_PROP(GameClock, TheLongestThoughtsNeverLoseOnTime, ()) {
  const absl::Duration lag = absl::Milliseconds(*rc::gen::inRange(0, 500));
  const int length = *rc::gen::inRange(1, 200);
  const int stones = *rc::gen::inRange(0, 30);
  // With no overtime, the main time must at least cover the lag.
  const TimeControl control = {
      .main = Seconds(*rc::gen::inRange(1, 600)) +
              (stones == 0 ? length * lag : absl::ZeroDuration()),
      .period = stones * (lag + Seconds(*rc::gen::inRange(1, 30))),
      .period_moves = stones};
  GameClock clock(control);
  absl::Duration left = control.main;
  int stones_left = 0;
  for (int to_come = length - 1; to_come >= 0; --to_come) {
    clock.Set(left, stones_left);
    left -= clock.Budget(to_come, lag).most + lag;
    if (stones_left == 0 && left <= absl::ZeroDuration()) {
      left += control.period;
      stones_left = stones;
    }
    RC_ASSERT(left > absl::ZeroDuration());
    if (stones_left == 1) {
      left = control.period;
      stones_left = stones;
    } else if (stones_left > 1) {
      --stones_left;
    }
  }
}

}  // namespace
}  // namespace spar::search
