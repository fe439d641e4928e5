#include "engine/game_clock.h"

#include "gtest/gtest.h"

namespace spar {
namespace {

using absl::Seconds;

TEST(GameClock, WithoutAControlTimeIsUnlimited) {
  GameClock clock;
  clock.Spend(Seconds(100));
  EXPECT_EQ(clock.Allowance(50), absl::InfiniteDuration());
}

TEST(GameClock, SuddenDeathOutlastsAGameLongerThanExpected) {
  GameClock clock({.main = Seconds(10)});
  absl::Duration used;
  for (int move = 0; move < 100; ++move) {
    const absl::Duration time = clock.Allowance(20);
    clock.Spend(time);
    used += time;
  }
  EXPECT_GT(used, Seconds(9));
  EXPECT_LT(used, Seconds(10));
}

TEST(GameClock, EachPeriodIsSharedAmongItsMovesAndThenRenewed) {
  GameClock clock({.main = {}, .period = Seconds(10), .period_moves = 2});
  EXPECT_EQ(clock.Allowance(50), Seconds(4));
  clock.Spend(Seconds(5));
  EXPECT_EQ(clock.Allowance(50), Seconds(4));
  clock.Spend(Seconds(1));
  EXPECT_EQ(clock.Allowance(50), Seconds(4));
}

TEST(GameClock, TheRefereesWordStands) {
  GameClock clock({.main = Seconds(600)});
  clock.Set(Seconds(5), 1);
  EXPECT_EQ(clock.Allowance(50), Seconds(4));
  clock.Set(Seconds(-1), 0);
  EXPECT_EQ(clock.Allowance(50), Seconds(0));
}

}  // namespace
}  // namespace spar
