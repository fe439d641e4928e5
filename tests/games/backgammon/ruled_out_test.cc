#include "games/backgammon/ruled_out.h"

#include <map>
#include <utility>
#include <vector>

#include "games/backgammon/backgammon.h"
#include "games/backgammon/features.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/boards.h"

namespace spar::backgammon {
namespace {

using ::testing::ElementsAre;

// The points that the side on roll can still win or lose.
std::vector<int> PointsLeft(const Rules& rules, const Men& own,
                            const Men& enemy) {
  const OutcomeSet ruled_out = RuledOutAt(rules, BoardOf(own, enemy));
  std::vector<int> left;
  for (int i = 0; i < kMaxOutcomes; ++i) {
    if (!ruled_out[i]) left.push_back(kOutcomePoints[i]);
  }
  return left;
}

TEST(BackgammonRuledOut, AManOffSavesTheGammonForGood) {
  EXPECT_THAT(PointsLeft({}, {{kBar, 1}, {6, 13}}, {{6, 15}}),
              ElementsAre(3, 2, 1, -1));
  EXPECT_THAT(PointsLeft({}, {{kBar, 1}, {6, 14}}, {{6, 14}}),
              ElementsAre(1, -1, -2, -3));
}

TEST(BackgammonRuledOut, ByTheBookOnlyARaceSavesItForGood) {
  EXPECT_THAT(PointsLeft({.book = true}, {{6, 14}}, {{24, 1}, {6, 14}}),
              ElementsAre(3, 2, 1, -1, -2, -3));
  EXPECT_THAT(PointsLeft({.book = true}, {{6, 15}}, {{6, 15}}),
              ElementsAre(1, -1));
}

TEST(BackgammonRuledOut, NoBackgammonRemainsOnceTheSidesHavePassed) {
  EXPECT_THAT(PointsLeft({}, {{12, 15}}, {{12, 15}}),
              ElementsAre(2, 1, -1, -2));
}

TEST(BackgammonRuledOut, ASureLastRollLeavesOneOutcome) {
  EXPECT_THAT(PointsLeft({}, {{1, 2}}, {{1, 1}}), ElementsAre(1));
  EXPECT_THAT(PointsLeft({}, {{1, 2}}, {{1, 15}}), ElementsAre(2));
  EXPECT_THAT(PointsLeft({}, {{1, 2}}, {{19, 1}, {1, 14}}), ElementsAre(3));
  EXPECT_THAT(PointsLeft({}, {{1, 5}}, {{1, 2}}), ElementsAre(-1));
}

// Tries every throw and every play of a race, to the end.
class EveryLine {
 public:
  explicit EveryLine(const Rules& rules) : rules_(rules) {}

  OutcomeSet Endings(const Board& board) {
    OutcomeSet endings;
    if (board.enemy[kOff] == kCheckers)
      return endings.set(OutcomeOf(-rules_.PointsLostBy(board.own)));
    const std::pair key = {board.own, board.enemy};
    if (const auto found = known_.find(key); found != known_.end())
      return found->second;
    for (const Board& after : Afters(board)) {
      const OutcomeSet theirs = Endings(after);
      for (int i = 0; i < kMaxOutcomes; ++i) {
        if (theirs[i]) endings.set(kMaxOutcomes - 1 - i);
      }
    }
    return known_[key] = endings;
  }

 private:
  std::vector<Board> Afters(const Board& board) {
    std::vector<Board> afters;
    for (int high = 1; high <= 6; ++high) {
      for (int low = 1; low <= high; ++low) {
        for (const Move play : ListPlays(board, {high, low}, room_))
          afters.push_back(After(board, play).Turned());
      }
    }
    return afters;
  }

  Rules rules_;
  std::vector<Move> room_ = std::vector<Move>(kMaxPlays);
  std::map<std::pair<Side, Side>, OutcomeSet> known_;
};

TEST(BackgammonRuledOut, InShortRacesItIsWhatNoLineOfPlayReaches) {
  Random random(1);
  for (const Rules rules : {Rules{}, Rules{.book = true}}) {
    EveryLine lines(rules);
    for (int round = 0; round < 300; ++round) {
      Men few;
      for (int man = random.Below(4); man >= 0; --man)
        ++few[1 + random.Below(3)];
      Men many = {{1, random.Below(2) == 0 ? 13 : random.Below(13)}};
      ++many[1 + random.Below(21)];
      ++many[1 + random.Below(4)];
      for (const Board& board : {BoardOf(few, many), BoardOf(many, few)}) {
        ASSERT_EQ(RuledOutAt(rules, board), ~lines.Endings(board))
            << FormatRules(rules) << " " << FormatPositionId(board);
      }
    }
  }
}

TEST(BackgammonRuledOut, NoRandomGameEndsInAWayThatWasRuledOut) {
  Random random(2);
  std::vector<Move> room(kMaxPlays);
  for (int round = 0; round < 1000; ++round) {
    Position position({.book = round % 2 == 0});
    std::vector<std::pair<Turn, OutcomeSet>> claims;
    while (position.turn() != Turn::kOver) {
      claims.emplace_back(position.viewer(), position.RuledOut());
      const std::span<Move> legal = position.LegalMoves(room);
      position.Play(legal[random.Below(static_cast<int>(legal.size()))]);
    }
    const auto points = static_cast<int>(position.Result().score);
    for (const auto& [side, ruled_out] : claims)
      ASSERT_FALSE(
          ruled_out[OutcomeOf(side == Turn::kFirst ? points : -points)]);
  }
}

// What the side on roll pays for giving up, once it has thrown.
float CostOfConceding(const Men& own, const Men& enemy, Dice dice) {
  Position position({}, BoardOf(own, enemy));
  position.Play(MakeRoll(dice));
  const auto game = MakeBackgammon({});
  return -game->Value(game->Conceded(position, Turn::kFirst));
}

TEST(BackgammonConcession, CostsWhatCanStillBeLost) {
  EXPECT_EQ(CostOfConceding({{24, 1}, {6, 14}}, {{6, 15}}, {2, 1}), 3);
  EXPECT_EQ(CostOfConceding({{12, 15}}, {{6, 15}}, {2, 1}), 2);
  EXPECT_EQ(CostOfConceding({{24, 1}}, {{6, 15}}, {2, 1}), 1);
}

TEST(BackgammonConcession, CountsTheDiceThatLieOnTheBoard) {
  EXPECT_EQ(CostOfConceding({{6, 15}}, {{1, 1}}, {2, 1}), 2);
  EXPECT_EQ(CostOfConceding({{6, 15}}, {{1, 1}}, {6, 6}), 1);
}

TEST(BackgammonConcession, CostsAPointEvenWhereTheGameIsWon) {
  EXPECT_EQ(CostOfConceding({{1, 1}}, {{6, 15}}, {2, 1}), 1);
}

}  // namespace
}  // namespace spar::backgammon
