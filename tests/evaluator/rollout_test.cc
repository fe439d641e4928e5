#include "evaluator/rollout.h"

#include <string>

#include "games/endgame_tables.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/engine/gammon_network.h"
#include "tests/games/backgammon/boards.h"

namespace spar::evaluator {
namespace {

engine::Analysis RolledOut(const std::string& id,
                           const RolloutOptions& options) {
  const engine::Analyst analyst = {
      Must(MakeGame("backgammon")), engine::GammonNetwork(), {.ply = 0}};
  Must(analyst.game->endgame_tables()->Open({}));
  return Must(
      RollOut(analyst, *Must(analyst.game->ParsePosition(id)), id, options));
}

// The side on roll bears off with 26 rolls of the 36, or else loses.
TEST(Rollout, LessLuckHasNoErrorWhereTheJudgeIsPerfect) {
  const engine::Analysis analysis =
      RolledOut("XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10",
                {.games = 20, .threads = 2});
  EXPECT_NEAR(analysis.cube.value().double_take, 32.0 / 36, 1e-5);
  EXPECT_NEAR(analysis.cube_error95.double_take, 0, 1e-3);
  EXPECT_EQ(analysis.moves.at(0).name, "double");
}

// A checker on the 8-point comes off with 17 rolls of the 36, and all but
// surely with the next. The other, on the 7-point, does with 23. The network
// knows nothing of either.
TEST(Rollout, FindsWhatTheNetworkDoesNotKnowOnAnyNumberOfThreads) {
  const std::string race =
      backgammon::FormatPositionId(backgammon::BoardOf({{8, 1}}, {{7, 1}}));
  const engine::Analysis analysis =
      RolledOut(race, {.games = 400, .threads = 2});
  const double wins = (17.0 / 36) + (19.0 / 36 * 13 / 36);
  EXPECT_LT(analysis.error95.value(), 0.06);
  EXPECT_NEAR(analysis.value, (2 * wins) - 1, 0.01 + analysis.error95.value());
  EXPECT_EQ(RolledOut(race, {.games = 400}).value, analysis.value);
}

}  // namespace
}  // namespace spar::evaluator
