#include "engine/players/match_clock.h"

#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

TEST(MatchClock, ReadsSecondsWithAnOptionalIncrement) {
  EXPECT_EQ(Must(ParseMatchClock("60")).increment, absl::ZeroDuration());
  const MatchClock clock = Must(ParseMatchClock("10+0.25"));
  EXPECT_EQ(clock.main, absl::Seconds(10));
  EXPECT_EQ(clock.increment, absl::Milliseconds(250));
  for (const char* bad :
       {"", "0", "-1", "1+", "1+-1", "1+2+3", "nan", "1+inf", "86401", "40/60"})
    EXPECT_FALSE(ParseMatchClock(bad).ok()) << bad;
}

TEST(MatchClock, AllowancesUseMostOfTheTimeAndKeepAReserve) {
  const auto game = Must(MakeGame("go9"));
  for (const double increment : {0.0, 0.1, 20.0}) {
    const MatchClock clock = {absl::Seconds(10), absl::Seconds(increment)};
    absl::Duration left = clock.main;
    for (int move = 0; move < 1000; ++move) {
      left += clock.increment;
      left -= BudgetInMatch(clock, *game, left).most;
      ASSERT_GE(left, absl::Seconds(1));
      if (move == 60) {
        EXPECT_LT(left, absl::Seconds(2.5) + clock.increment);
      }
    }
  }
}

}  // namespace
}  // namespace spar::engine
