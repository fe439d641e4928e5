#include <map>
#include <set>
#include <string>
#include <vector>

#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/match_equity.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/boards.h"
#include "tests/support/known_answers.h"

namespace spar::backgammon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> Plays(const Board& board, Dice dice) {
  std::vector<Move> room(kMaxPlays);
  std::vector<std::string> names;
  for (const Move play : ListPlays(board, dice, room))
    names.push_back(FormatPlay(board, play));
  return names;
}

void Play(State& state, std::initializer_list<const char*> moves) {
  for (const char* move : moves) state.Play(Must(state.ParseMove(move)));
}

std::unique_ptr<State> At(const std::string& position) {
  return Must(Must(MakeGame("backgammon"))->ParsePosition(position));
}

float PointsAgainst(const Rules& rules, const Men& loser) {
  Position position(rules, BoardOf({{1, 1}}, loser));
  Play(position, {"21", "1/off"});
  return position.Result().score;
}

std::vector<float> InputsOf(const Board& board) {
  std::vector<float> inputs(kInputCount);
  EncodeFeatures({}, board, inputs);
  return inputs;
}

TEST(BackgammonPlays, TheHigherDieIsPlayedIfOnlyOneCanBe) {
  EXPECT_THAT(Plays(BoardOf({{24, 1}}, {{Across(13), 2}}), {5, 6}),
              ElementsAre("24/18"));
}

TEST(BackgammonPlays, AManOnTheBarEntersFirstOrNothingMoves) {
  const Board board = BoardOf({{kBar, 1}, {13, 2}}, {{6, 2}, {5, 2}});
  EXPECT_THAT(Plays(board, {6, 5}), ElementsAre("pass"));
  EXPECT_THAT(Plays(board, {6, 3}), ElementsAre("bar/16", "bar/22 13/7"));
}

TEST(BackgammonPlays, AHighDieBearsOffOnlyFromTheHighestPoint) {
  EXPECT_THAT(Plays(BoardOf({{4, 2}, {2, 3}}, {{1, 1}}), {6, 6}),
              ElementsAre("4/off(2) 2/off(2)"));
}

TEST(BackgammonNotation, AHitAtTheEndOfTwoStepsIsWrittenAsOne) {
  const auto state = At("4HPwCCLgc/ARIA:31");
  const Move play = Must(state->ParseMove("13/9"));
  EXPECT_EQ(state->FormatMove(play), "13/9*");
  state->Play(play);
  EXPECT_EQ(state->FormatPosition(), "4HPhESDgc/AAUQ");
}

TEST(BackgammonNotation, AHitOnTheWayMustBeWrittenUnlessItIsForced) {
  const auto read = [](const Men& enemy, const char* text) {
    const Board board = BoardOf({{13, 2}}, enemy);
    const absl::StatusOr<Move> play = ParsePlay(board, {3, 1}, text);
    return play.ok() ? FormatPlay(board, *play) : ErrorOf(play);
  };
  EXPECT_EQ(read({{Across(10), 1}}, "13/9"), "13/9");
  EXPECT_EQ(read({{Across(10), 1}}, "10/9 13/10"), "13/10*/9");
  EXPECT_EQ(read({{Across(10), 1}, {Across(12), 2}}, "13/9"), "13/10*/9");
  EXPECT_THAT(read({{Across(10), 1}, {Across(12), 1}}, "13/9"),
              HasSubstr("could be 13/10*/9 or 13/12*/9"));
}

TEST(BackgammonNotation, AWrongPlayIsRefusedWithItsCause) {
  const auto error = [](const char* text) {
    return ErrorOf(At("4HPwATDgc/ABMA:51")->ParseMove(text));
  };
  EXPECT_THAT(error("24/19 6/5"), HasSubstr("the opponent holds point 19"));
  EXPECT_THAT(error("7/2 6/5"), HasSubstr("no checker on 7"));
  EXPECT_THAT(error("13/8"), HasSubstr("does not use the dice"));
  EXPECT_THAT(error("6/off"), HasSubstr("until all are home"));
  EXPECT_THAT(error("13/8(9)"), HasSubstr("is not a play"));
}

TEST(BackgammonPositionId, ABadOneIsRefused) {
  EXPECT_EQ(FormatPositionId({}), "4HPwATDgc/ABMA");
  EXPECT_THAT(ErrorOf(ParsePositionId("4HPwATDgc")),
              HasSubstr("is not a position ID"));
  EXPECT_THAT(ErrorOf(ParsePositionId("/////////////w")),
              HasSubstr("more than 15"));
  EXPECT_THAT(ErrorOf(ParsePositionId("AAAAAAAAAAAAAA")),
              HasSubstr("no checkers"));
}

TEST(BackgammonResult, TheBookSavesTheGammonByComingHome) {
  EXPECT_EQ(PointsAgainst({}, {{6, 14}}), 1);
  EXPECT_EQ(PointsAgainst({}, {{6, 15}}), 2);
  EXPECT_EQ(PointsAgainst({}, {{6, 14}, {18, 1}}), 2);
  EXPECT_EQ(PointsAgainst({}, {{6, 14}, {19, 1}}), 3);
  EXPECT_EQ(PointsAgainst({}, {{6, 14}, {kBar, 1}}), 3);
  EXPECT_EQ(PointsAgainst({.book = true}, {{6, 15}}), 1);
  EXPECT_EQ(PointsAgainst({.book = true}, {{6, 14}, {7, 1}}), 2);
}

TEST(BackgammonOpening, OnlyTheBookLetsTheWinnerRollAgain) {
  Position modern(Rules{});
  EXPECT_THAT(ErrorOf(modern.ParseMove("44")),
              HasSubstr("cannot be the doublet"));
  Play(modern, {"13"});
  EXPECT_EQ(modern.turn(), Turn::kSecond);
  EXPECT_FALSE(modern.IsLegal(kRollAgain));

  Position book(Rules{.book = true});
  Play(book, {"13", "again", "44"});
  EXPECT_EQ(book.turn(), Turn::kSecond);
  EXPECT_FALSE(book.IsLegal(kRollAgain));
}

TEST(BackgammonMatch, AGameThatDoesNotDecideItLeadsToAnOpeningRoll) {
  Position match({.match_length = 3}, BoardOf({{1, 1}}, {{6, 15}}));
  Play(match, {"21", "1/off"});
  EXPECT_EQ(match.RoundResult()->score, 2);
  EXPECT_EQ(match.score(), (Score{2, 0}));
  EXPECT_EQ(match.board().enemy[kOff], kCheckers);
  Play(match, {"31"});
  EXPECT_EQ(match.board(), Board());
  EXPECT_EQ(Position({.match_length = 3}, BoardOf({}, {{1, 1}})).turn(),
            Turn::kOver);
  EXPECT_FALSE(match.RoundResult().has_value());
}

TEST(BackgammonMatch, AGammonIsWorthNothingMoreToOneWhoNeedsAPoint) {
  const auto game = Must(MakeGame("backgammon,match=3"));
  const Position ahead({.match_length = 3}, {.score = {2, 1}});
  EXPECT_EQ(game->RoundUtility(ahead, ahead, {.chances = {0, 1}}), 1);
  EXPECT_EQ(game->RoundUtility(ahead, ahead, {.chances = {0, 0, 1}}), 1);
  EXPECT_EQ(game->RoundUtility(ahead, ahead, {.chances = {0, 0, 0, 1}}), -1);
  EXPECT_NEAR(game->RoundUtility(ahead, ahead, {.chances = {0, 0, 0, 0, 1}}),
              -3, 1e-5);
  // The trailer must win a gammon, or else two games running.
  EXPECT_NEAR(MatchEquity::With({}).Chance(2, 1), (0.275 + (0.725 / 2)) / 2,
              1e-6);
}

TEST(BackgammonFeatures, ShotsAreThoseOfTheOddsTables) {
  const std::map<int, int> ways = {{1, 11}, {2, 12}, {4, 15}, {6, 17},
                                   {7, 6},  {11, 2}, {12, 3}, {13, 0}};
  for (const auto [distance, count] : ways) {
    const Board board = BoardOf({{20, 1}}, {{Across(20 - distance), 1}});
    EXPECT_FLOAT_EQ(InputsOf(board)[kShots] * 36, count) << distance;
  }
}

TEST(BackgammonFeatures, NoRollEscapesAFullPrime) {
  const auto inputs = InputsOf(
      BoardOf({{24, 1}}, {{2, 2}, {3, 2}, {4, 2}, {5, 2}, {6, 2}, {7, 2}}));
  EXPECT_EQ(inputs[kEscapes], 0);
  EXPECT_FLOAT_EQ(inputs[kEntries] * 36, 11);
  EXPECT_EQ(inputs[int{kInputsPerSide} + kPrime], 1);
}

TEST(BackgammonKnownAnswers, EveryPositionHasItsCountOfDistinctPlays) {
  const auto game = Must(MakeGame("backgammon"));
  const auto rows = KnownAnswers("backgammon_plays.tsv");
  ASSERT_EQ(rows.size(), 322);
  for (const auto& row : rows) {
    const auto state = At(row[0] + ":" + row[1]);
    EXPECT_EQ(state->FormatPosition(), row[0] + ":" + row[1]);
    EXPECT_EQ(game->CountSequences(*state, 1), std::stoi(row[2]))
        << row[0] << ":" << row[1];
    std::vector<Move> room(kMaxPlays);
    for (const Move play : state->LegalMoves(room))
      EXPECT_EQ(Must(state->ParseMove(state->FormatMove(play))), play);
  }
}

TEST(BackgammonKnownAnswers, HoylesPlaysLeadToTheirPositions) {
  const auto rows = KnownAnswers("backgammon_hoyle.tsv");
  ASSERT_EQ(rows.size(), 42);
  for (const auto& row : rows) {
    if (row[2] == "-") continue;
    const auto state = At("4HPwATDgc/ABMA:" + row[0]);
    state->Play(Must(state->ParseMove(row[2])));
    EXPECT_EQ(state->FormatPosition(), row[3]);
  }
}

}  // namespace
}  // namespace spar::backgammon
