#include "engine/players/player_spec.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;

TEST(PlayerSpec, OptionsFollowAModelWhoseNameMayHoldCommas) {
  const PlayerSpec spec =
      Must(ParsePlayerSpec("runs/go9,komi=0,seconds=0.5,visits=64"));
  EXPECT_EQ(spec.kind, nullptr);
  EXPECT_EQ(spec.source, "runs/go9,komi=0");
  EXPECT_EQ(spec.limits.visits, 64);
  EXPECT_EQ(spec.limits.time, absl::Milliseconds(500));
}

TEST(PlayerSpec, ATimeAloneLiftsTheDefaultVisits) {
  EXPECT_EQ(Must(ParsePlayerSpec("a")).limits.visits, 800);
  EXPECT_EQ(Must(ParsePlayerSpec("a,seconds=1")).limits.visits,
            search::SearchLimits::kEndless);
}

TEST(PlayerSpec, PlyZeroIsTheBareNetwork) {
  EXPECT_EQ(Must(ParsePlayerSpec("a,ply=0")).limits.visits, 1);
}

TEST(PlayerSpec, ACommandTakesAllTheRest) {
  const PlayerSpec spec = Must(ParsePlayerSpec("gtp:engine -o a=1,visits=2"));
  EXPECT_EQ(spec.kind->name, "gtp");
  EXPECT_EQ(spec.source, "engine -o a=1,visits=2");
}

TEST(PlayerSpec, ErrorsNameTheOption) {
  const auto error = [](auto text) { return ErrorOf(ParsePlayerSpec(text)); };
  EXPECT_THAT(error("a,visits=0"), HasSubstr("visits is '0'"));
  EXPECT_THAT(error("a,visits=1.5"), HasSubstr("visits is '1.5'"));
  EXPECT_THAT(error("a,visits=1000001"), HasSubstr("from 1 to 1000000"));
  EXPECT_THAT(error("a,seconds=nan"), HasSubstr("seconds is 'nan'"));
  EXPECT_THAT(error("a,seconds=-1"), HasSubstr("seconds is '-1'"));
  EXPECT_EQ(error("a,visits=1,visits=2"), "visits is given twice");
  EXPECT_EQ(error("random,visits=2"), "random takes no options but name=");
}

TEST(PlayerSpec, BaselinesAndPliesTakeOneNumber) {
  EXPECT_EQ(Must(ParsePlayerSpec("alphabeta")).depth, 6);
  EXPECT_EQ(Must(ParsePlayerSpec("alphabeta,depth=3")).depth, 3);
  EXPECT_EQ(Must(ParsePlayerSpec("gnubg,ply=2")).depth, 2);
  EXPECT_EQ(Must(ParsePlayerSpec("a,ply=2")).limits.ply, 2);
  const auto error = [](auto text) { return ErrorOf(ParsePlayerSpec(text)); };
  EXPECT_THAT(error("alphabeta,depth=0"), HasSubstr("from 1 to 20"));
  EXPECT_THAT(error("alphabeta,ply=2"), HasSubstr("is depth=N"));
  EXPECT_THAT(error("a,ply=5"), HasSubstr("from 0 to 4"));
}

TEST(PlayerOptions, ANetworkTakesItsNameAndConstantsInAnyOrder) {
  const PlayerSpec spec = Must(
      ParsePlayerSpec("go9,komi=7,cpuct=2,name=bold,visits=5,temperature=1"));
  EXPECT_EQ(spec.source, "go9,komi=7");
  EXPECT_EQ(spec.name, "bold");
  EXPECT_EQ(spec.limits.visits, 5);
  EXPECT_EQ(spec.puct.exploration, 2);
  EXPECT_EQ(spec.puct.tree.policy_temperature, 1);
  EXPECT_EQ(Must(ParsePlayerSpec("go9,visits=5")).name, "go9,visits=5");
  for (const char* bad : {"go9,cpuct=-1", "go9,cpuct=nan", "go9,temperature=0",
                          "go9,name=", "go9,name=a,name=b"})
    EXPECT_FALSE(ParsePlayerSpec(bad).ok()) << bad;
}

TEST(PlayerOptions, AnyOtherKindTakesANameAtItsEnd) {
  EXPECT_EQ(Must(ParsePlayerSpec("random,name=dice")).name, "dice");
  EXPECT_EQ(Must(ParsePlayerSpec("alphabeta,depth=2,name=two")).depth, 2);
  const PlayerSpec engine =
      Must(ParsePlayerSpec("gtp:engine a,visits=2,name=other"));
  EXPECT_EQ(engine.source, "engine a,visits=2");
  EXPECT_EQ(engine.name, "other");
}

}  // namespace
}  // namespace spar::engine
