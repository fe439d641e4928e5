#include "engine/gtp/go_judge.h"

#include <memory>
#include <string>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gtp/gtp_session.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::ElementsAre;

// Two black walls, and a white stone beside them.
constexpr const char* kInvaded = "black=B1,B2,B3,B4,B5,D1,D2,D3,D4,D5 white=A3";

TEST(StoneJudge, LiftsTheDeadAndCountsByTheRules) {
  // By area all 25 points; by territory 15 and a prisoner.
  for (const auto& [name, score] :
       {std::pair("go5,komi=0.5", 24.5F),
        std::pair("go5,komi=0.5,scoring=territory", 15.5F)}) {
    const auto game = Must(MakeGame(name));
    const auto state = Must(game->ParsePosition(kInvaded));
    const go::Verdict verdict =
        Must(StoneJudge(game, search::FakeNetwork(MajorityTakesAll))
                 .Examine(static_cast<const go::Position&>(*state)));
    ASSERT_THAT(verdict.dead, ElementsAre(10));
    EXPECT_EQ(verdict.count.score, score) << name;
  }
}

// Black puts two stones around White's in the clean-up, and fills two dame.
TEST(GoAdjudicator, StonesPlayedInADisputeChangeNoTerritory) {
  const auto game = Must(MakeGame("go5,komi=0,scoring=territory"));
  const auto state = Must(game->ParsePosition(
      "black=B1,B2,B3,B4,B5 white=D1,D2,D3,D4,D5,A3 pass pass "
      "A2 pass A4 pass C1 pass C2 pass pass"));
  EXPECT_EQ(Must(NewGoAdjudicator(game, std::make_shared<search::FakeNetwork>())
                     ->Count(*state))
                .lead,
            1);
}

}  // namespace
}  // namespace spar::engine
