#include "games/go/go.h"

#include <rapidcheck.h>

#include <string>
#include <vector>

#include "games/go/features.h"
#include "games/go/notation.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::go {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

constexpr Rules kNine = {.size = 9, .komi = 7};
constexpr Rules kFive = {.size = 5, .komi = 7};
constexpr std::string_view kKo =
    "D6 E6 C5 F5 D4 E4 E5 D5";  // White has just taken E5.

std::vector<std::string> Marked(const Rules& rules, std::string_view text,
                                int plane) {
  std::vector<PointBits> points(rules.points());
  std::vector<float> globals(kGlobalCount);
  Must(ParsePosition(rules, text))->Encode(points, globals);
  std::vector<std::string> vertices;
  for (int point = 0; point < rules.points(); ++point) {
    if (((points[point] >> plane) & 1) != 0)
      vertices.push_back(FormatVertex(rules, point));
  }
  return vertices;
}

std::vector<std::string> Plausible(const Rules& rules, std::string_view text) {
  std::vector<Move> buffer(rules.points() + 1);
  std::vector<std::string> vertices;
  for (const Move move :
       Must(ParsePosition(rules, text))->PlausibleMoves(buffer))
    vertices.push_back(FormatVertex(rules, move));
  return vertices;
}

TEST(GoRules, AnIllegalMoveIsRefusedWithItsNumberAndCause) {
  EXPECT_EQ(ErrorOf(ParsePosition(kNine, "E5 e5")),
            "move 2: E5 is illegal: the point is taken");
  EXPECT_EQ(ErrorOf(ParsePosition(kNine, "white=A2,B1 A1")),
            "move 1: A1 is illegal: it is suicide");
  EXPECT_THAT(ErrorOf(ParsePosition(kNine, std::string(kKo) + " E5")),
              HasSubstr("move 9: E5 is illegal: it repeats"));
  for (const char* vertex :
       {"I5", "K1", "A0", "A10", "A+1", "5", "A99999999999"}) {
    EXPECT_THAT(ErrorOf(ParsePosition(kNine, vertex)),
                HasSubstr("is not a point from A1 to J9"));
  }
}

TEST(GoRules, AnImpossibleSetUpIsRefused) {
  EXPECT_THAT(ErrorOf(ParsePosition(kNine, "black=C3 white=C3")),
              HasSubstr("C3 is given twice"));
  EXPECT_THAT(ErrorOf(ParsePosition(kNine, "black=A1 white=A2,B1")),
              HasSubstr("A1 has no liberty"));
  EXPECT_THAT(ErrorOf(ParsePosition(kNine, "black=pass")),
              HasSubstr("must be on the board"));
  EXPECT_THAT(ErrorOf(ParsePosition(kNine, "turn=X")),
              HasSubstr("'turn=X' is not"));
}

TEST(GoRules, TwoPassesEndTheGameAndAnEvenCountIsHalfAWin) {
  const auto position =
      Must(ParsePosition({.size = 3, .komi = 9}, "B2 pass pass"));
  EXPECT_EQ(position->turn(), Turn::kOver);
  EXPECT_THAT(position->Result().chances, ElementsAre(0.5, 0.5, 0, 0, 0, 0));
}

TEST(GoRules, OnlyTheLeaderWinsByAnsweringAPass) {
  std::vector<Move> room(kNine.points() + 1);
  EXPECT_THAT(Must(ParsePosition(kNine, "E5 pass"))->PerfectMoves(room),
              ElementsAre(kNine.pass()));
  EXPECT_FALSE(Must(ParsePosition(kNine, "E5 C3 D4 pass"))->ExactResult());
}

TEST(GoRules, SelfPlayLeavesOutTrueEyesAndEarlyPassesButNotConnections) {
  EXPECT_THAT(Plausible(kNine, "black=A2,B2,B1"), Not(Contains("A1")));
  EXPECT_THAT(Plausible(kNine, "black=A2,B1"), Contains("A1"));
  EXPECT_THAT(Plausible(kNine, ""), Not(Contains("pass")));
  EXPECT_THAT(Plausible(kNine, "E5 pass"), Contains("pass"));
}

TEST(GoFeatures, ShowLibertiesKoAndHistoryForTheSideToMove) {
  EXPECT_THAT(Marked(kNine, kKo, kOwnStone),
              UnorderedElementsAre("D6", "C5", "D4"));
  EXPECT_THAT(Marked(kNine, kKo, kOneLiberty), ElementsAre("D5"));
  EXPECT_THAT(Marked(kNine, kKo, kTwoLiberties),
              UnorderedElementsAre("D6", "D4"));
  EXPECT_THAT(Marked(kNine, kKo, kRepeats), ElementsAre("E5"));
  EXPECT_THAT(Marked(kNine, kKo, kLastMove), ElementsAre("D5"));
  EXPECT_THAT(Marked(kNine, kKo, kLastMove + 2), ElementsAre("E4"));
}

TEST(GoFeatures, ALadderWorksUntilAStoneStandsInItsPath) {
  EXPECT_THAT(Marked(kNine, "black=C4,D3,E3 white=D4", kLaddered),
              ElementsAre("D4"));
  EXPECT_THAT(Marked(kNine, "black=C4,D3,E3 white=D4", kLadderStart),
              ElementsAre("D5"));
  EXPECT_THAT(Marked(kNine, "black=C4,D3,E3 white=D4,G7", kLaddered),
              IsEmpty());
}

TEST(GoFeatures, ADeadStoneCountsAsAreaOnlyInsideAnUnconditionallyLiveGroup) {
  const std::string two_eyes = "black=A2,B2,C2,D2,E2,C1 white=A1,C4";
  EXPECT_THAT(Marked(kFive, two_eyes, kOwnArea),
              IsSupersetOf({"A1", "B1", "D1", "E1"}));
  EXPECT_THAT(Marked(kFive, two_eyes, kEnemyArea), ElementsAre("C4"));
  EXPECT_THAT(Marked(kFive, "black=A2,B2,C2,D2,E2 white=A1,C4", kEnemyArea),
              UnorderedElementsAre("A1", "C4"));
}

TEST(GoFeatures, ATurnedGameHasTurnedFeatures) {
  EXPECT_TRUE(rc::check([] {
    const Rules rules = {.size = *rc::gen::inRange(2, 15), .komi = 0.5F};
    const auto game = MakeGo(rules);
    const Permutation& turned =
        game->symmetries()[*rc::gen::inRange(1, 8)].points;
    Random random(*rc::gen::arbitrary<uint64_t>());
    const auto upright = game->Start();
    const auto other = game->Start();
    std::vector<Move> buffer(game->max_legal_moves());
    for (int left = random.Below(rules.points());
         left > 0 && upright->turn() != Turn::kOver; --left) {
      const std::span<Move> moves = upright->PlausibleMoves(buffer);
      const Move move = moves[random.Below(static_cast<int>(moves.size()))];
      upright->Play(move);
      other->Play(move == rules.pass() ? move : turned[move]);
    }
    std::vector<PointBits> points(rules.points());
    std::vector<PointBits> other_points(rules.points());
    std::vector<float> globals(kGlobalCount);
    upright->Encode(points, globals);
    other->Encode(other_points, globals);
    for (int point = 0; point < rules.points(); ++point)
      RC_ASSERT(points[point] == other_points[turned[point]]);
  }));
}

TEST(GoSgf, HoldsTheMovesTheResultAndNamesAsText) {
  const Transcript transcript = {
      .first_player = "a]b\\", .second_player = "c", .moves = {1, 25, 25}};
  EXPECT_EQ(MakeGo(kFive)->FormatRecord(transcript),
            "(;FF[4]GM[1]CA[UTF-8]SZ[5]KM[7]RU[Chinese]PB[a\\]b\\\\]PW[c]RE[B+"
            "18]\n;B[ba];W[];B[])\n");
}

TEST(GoSgf, AForfeitIsAWinForTheOtherSide) {
  const Transcript transcript = {.first_player = "a",
                                 .second_player = "b",
                                 .moves = {1},
                                 .conceded_by = Turn::kSecond,
                                 .forfeited = true};
  EXPECT_THAT(MakeGo(kFive)->FormatRecord(transcript), HasSubstr("RE[B+F]"));
}

}  // namespace
}  // namespace spar::go
