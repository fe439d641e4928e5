#include "engine/go_judge.h"

#include <algorithm>
#include <string>

#include "games/go/features.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::ElementsAre;

// Gives the whole board to the side with more stones, and has a fixed liking
// for the pass.
FakeNetwork MajorityNetwork(float pass_logit, float conviction = 3) {
  return FakeNetwork([=](const Inputs& inputs, const Outputs& outputs) {
    int lead = 0;
    for (const PointBits bits : inputs.points) {
      lead += static_cast<int>((bits >> go::kOwnStone) & 1) -
              static_cast<int>((bits >> go::kEnemyStone) & 1);
    }
    std::ranges::fill(outputs.ownership, lead > 0 ? conviction : -conviction);
    outputs.policy.back() = pass_logit;
  });
}

// Two black walls, and a white stone beside them.
constexpr const char* kInvaded = "black=B1,B2,B3,B4,B5,D1,D2,D3,D4,D5 white=A3";

TEST(StoneJudge, LiftsTheDeadAndCountsByTheRules) {
  // By area all 25 points; by territory 15 and a prisoner.
  for (const auto& [name, score] :
       {std::pair("go5,komi=0.5", 24.5F),
        std::pair("go5,komi=0.5,scoring=territory", 15.5F)}) {
    const auto game = Must(MakeGame(name));
    const auto state = Must(game->ParsePosition(kInvaded));
    const StoneVerdict verdict =
        Must(StoneJudge(game, MajorityNetwork(0))
                 .Examine(static_cast<const go::Position&>(*state)));
    ASSERT_THAT(verdict.dead, ElementsAre(10));
    EXPECT_EQ(verdict.count.score, score) << name;
  }
}

// Whether the judge passes for a search that would not.
bool JudgePasses(const Network& network, const std::string& position) {
  const auto game = Must(MakeGame("go5,scoring=territory"));
  PuctSearch search(game, {}, 1);
  search.Reset(*Must(game->ParsePosition(position)));
  LeafBatch batch(game, network);
  search.QueueLeaves(batch, 1, 1);
  Must(batch.Evaluate());
  search.BackUp(batch);

  const Move pass = 25;
  EXPECT_NE(search.BestMove(), pass);
  return Must(StoneJudge(game, network).MoveOrPass(search)) == pass;
}

TEST(StoneJudge, PassesRatherThanCaptureTheDead) {
  EXPECT_TRUE(JudgePasses(MajorityNetwork(-20), kInvaded));
}

TEST(StoneJudge, DefendsDoubtfulTerritoryOnlyUntilTheOpponentPasses) {
  const FakeNetwork doubter = MajorityNetwork(-20, 0.5F);
  EXPECT_FALSE(JudgePasses(doubter, kInvaded));
  EXPECT_TRUE(JudgePasses(doubter, std::string(kInvaded) + " turn=W pass"));
}

}  // namespace
}  // namespace spar
