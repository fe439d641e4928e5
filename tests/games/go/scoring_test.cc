#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "games/go/features.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/scoring/count.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::go {
namespace {

using ::testing::HasSubstr;

std::unique_ptr<Position> After(std::string_view game, std::string_view text) {
  return Must(ParsePosition(Must(ParseRules(game)), text));
}

constexpr std::string_view kTerritory = "go5,komi=0,scoring=territory";
// Each side encloses five points, with the C line neutral between the walls.
const std::string kWalls = "black=B1,B2,B3,B4,B5 white=D1,D2,D3,D4,D5 ";

TEST(GoTerritory, AStoneInOnesOwnTerritoryCostsAPointAndANeutralOneNothing) {
  EXPECT_EQ(After(kTerritory, kWalls)->Score(), 0);
  EXPECT_EQ(After(kTerritory, kWalls + "A3")->Score(), -1);
  EXPECT_EQ(After(kTerritory, kWalls + "C3")->Score(), 0);
}

TEST(GoTerritory, TheCleanUpCapturesForFreeAndGainsNothingOnNeutralPoints) {
  const std::string stop = kWalls + "pass A1 pass pass ";
  const auto stopped = After(kTerritory, stop);
  EXPECT_TRUE(stopped->stopped());
  EXPECT_EQ(stopped->turn(), Turn::kFirst);
  const std::vector<Move> dead = {Must(ParseVertex(stopped->rules(), "A1"))};
  EXPECT_EQ(CountWithout(*stopped, dead).score, 1);

  const auto end = After(kTerritory, stop + "A2 C3 C1 C5 pass pass");
  EXPECT_EQ(end->turn(), Turn::kOver);
  EXPECT_FALSE(end->stopped());
  EXPECT_EQ(end->Prisoners(Colour::kBlack), 1);
  EXPECT_EQ(end->Result().score, 1);
}

TEST(GoTerritory, AResumedGameHasNoFreeStones) {
  const auto position = After(kTerritory, kWalls + "pass pass");
  position->Resume(Colour::kBlack);
  position->Play(Must(position->ParseMove("A3")));
  EXPECT_EQ(position->Score(), -1);
}

// White's eye on A1 and Black's on E1 and F1 share the liberty on C1.
TEST(GoTerritory, EyesInSekiAreNeutralAndAreaCountsThem) {
  const std::string seki =
      "black=A3,B3,C3,C4,C5,C6,C7,D1,D2,E2,F2,G2,G1 "
      "white=A2,B2,C2,B1,D3,E3,F3,G3,D4,D5,D6,D7";
  EXPECT_EQ(After("go7,komi=0,scoring=territory", seki)->Score(), 8 - 12);
  EXPECT_EQ(After("go7,komi=0", seki)->Score(), (13 + 8 + 2) - (12 + 12 + 1));
  EXPECT_EQ(CountWithout(*After("go7", seki), {}).seki.size(), 10);
}

// The end of a game of GNU Go's. White has an eye on
// B5 and a false one on C6, and shares C9 with Black's stones in the corner.
TEST(GoTerritory, AFalseEyeDoesNotEndASeki) {
  const std::string stones =
      "black=B9,F9,H9,A8,B8,E8,G8,H8,B7,E7,G7,E6,F6,G6,H6,D5,E5,F5,G5,E4,G4,H4,"
      "J4,B3,D3,E3,A2,B2,C2,D2,E2,B1,D1 "
      "white=D9,E9,C8,D8,A7,C7,D7,A6,B6,D6,A5,C5,A4,B4,C4,D4,F4,A3,C3,F3,G3,H3,"
      "J3,F2,J2,E1,F1,H1";
  const Count area = CountWithout(*After("go9,komi=0", stones), {});
  const Count territory =
      CountWithout(*After("go9,komi=0,scoring=territory", stones), {});
  // Black has five more stones, and loses one eye to White's two.
  EXPECT_EQ(territory.score, area.score - 5 - 1 + 2);
  EXPECT_EQ(territory.seki.size(), 4 + 18);
}

TEST(GoTerritory, StonesOnAnOpenBoardAreNotInSeki) {
  EXPECT_THAT(CountWithout(*After("go9", "E5 C3"), {}).seki,
              testing::IsEmpty());
}

TEST(GoTerritory, TheNetworkSeesWhatStonesHaveCost) {
  std::vector<PointBits> points(25);
  std::vector<float> globals(kStonesCost + 1);
  After(kTerritory, "C3 pass B2")->Encode(points, globals);
  EXPECT_FLOAT_EQ(globals[kKomi] * kPointsPerScoreUnit, 2);
  EXPECT_EQ(globals[kStonesCost], 1);
  After(kTerritory, "C3 pass pass B2")->Encode(points, globals);
  EXPECT_FLOAT_EQ(globals[kKomi] * kPointsPerScoreUnit, -1);
  EXPECT_EQ(globals[kStonesCost], 0);
}

TEST(GoSuicide, TheStonesLeaveAsTheOpponentsPrisoners) {
  const auto position =
      After("go5,suicide=yes", "black=A1 white=A2,B2,C1 turn=B B1");
  EXPECT_EQ(SetUpOf(*position).black, std::vector<Move>());
  EXPECT_EQ(position->Prisoners(Colour::kWhite), 2);
}

TEST(GoHandicap, BlackPlacesAFreeOneAndMayNotPassMeanwhile) {
  const std::string_view game = "go9,handicap=3,placement=free";
  const auto placing = After(game, "C3 G7");
  EXPECT_EQ(placing->turn(), Turn::kFirst);
  EXPECT_THAT(ErrorOf(placing->ParseMove("pass")), HasSubstr("not yet placed"));
  EXPECT_EQ(After(game, "C3 G7 E5")->turn(), Turn::kSecond);
}

TEST(GoHandicap, OneThatDoesNotFitIsRefused) {
  EXPECT_THAT(ErrorOf(MakeGame("go8,handicap=5")),
              HasSubstr("room for 4 handicap stones on fixed points"));
  EXPECT_THAT(ErrorOf(MakeGame("go3,handicap=9,placement=free")),
              HasSubstr("room for 8"));
  EXPECT_THAT(ErrorOf(MakeGame("go9,scoring=japanese")),
              HasSubstr("one of area, territory"));
}

TEST(GoOdds, AddToTheKomiAndTheHandicapWithinLimits) {
  const auto game = Must(MakeGame("go9"));
  const auto state = Must(game->StartWith({.points = -2.5F, .moves = 2}));
  EXPECT_EQ(FormatRules(static_cast<Position&>(*state).rules()),
            "go9,komi=4.5,handicap=3,placement=free");
  EXPECT_FALSE(game->StartWith({.points = std::nanf("")}).ok());
  EXPECT_FALSE(game->StartWith({.moves = -1}).ok());
  EXPECT_FALSE(game->StartWith({.moves = 81}).ok());
  EXPECT_FALSE(Must(MakeGame("english"))->StartWith({.moves = 1}).ok());
}

}  // namespace
}  // namespace spar::go
