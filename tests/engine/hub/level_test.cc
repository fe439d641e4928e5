#include "engine/hub/level.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

absl::StatusOr<HubLevel> Level(std::string_view text) {
  return ParseHubLevel(Must(ParseHubMessage(absl::StrCat("level ", text))));
}

search::SearchLimits Budget(std::string_view text) {
  return LimitsOf(Must(Level(text)), /*pieces=*/40);
}

TEST(HubLevel, TheTightestLimitHolds) {
  EXPECT_EQ(Budget("depth=5 nodes=100").visits, 32);
  EXPECT_EQ(Budget("depth=99 nodes=100").visits, 100);
  EXPECT_EQ(Budget("nodes=1000000000000").visits,
            search::SearchLimits::kEndless);
  EXPECT_EQ(Budget("nodes=0").visits, 1);
  EXPECT_EQ(Budget("time=600 move-time=0.5").longest(), absl::Seconds(0.5));
}

TEST(HubLevel, SuddenDeathLastsALongGame) {
  double left = 60;
  for (int move = 0; move < 100; ++move) {
    left -=
        absl::ToDoubleSeconds(Budget(absl::StrCat("time=", left)).longest());
    ASSERT_GT(left, 0);
  }
  EXPECT_LT(left, 10);
}

TEST(HubLevel, TheLastMoveOfAPeriodTakesMostOfIt) {
  const search::TimeBudget budget = Budget("moves=1 time=10").clock;
  EXPECT_GT(budget.usual, absl::Seconds(7));
  EXPECT_LT(budget.most, absl::Seconds(9));
}

TEST(HubLevel, TheIncrementComesBeforeTheMove) {
  const search::TimeBudget budget = Budget("time=-1 inc=3").clock;
  EXPECT_GT(budget.usual, absl::Seconds(1));
  EXPECT_LT(budget.most, absl::Seconds(2));
}

TEST(HubLevel, ABadOneIsRefusedWithTheCause) {
  EXPECT_EQ(ErrorOf(Level("depth=-1")),
            "depth is '-1', but must be a whole number, 0 or more");
  EXPECT_EQ(ErrorOf(Level("time=nan")),
            "time is 'nan', but must be a number of seconds");
  EXPECT_EQ(ErrorOf(Level("inc=1")),
            "a level needs depth, nodes, move-time, time or infinite");
}

}  // namespace
}  // namespace spar::engine
