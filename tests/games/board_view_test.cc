#include "games/board_view.h"

#include <set>
#include <string>
#include <vector>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

// Takes every step on offer, and every step after those.
void EnterAll(const BoardView& view, const State& state,
              std::vector<BoardStep>& steps, std::set<Move>& made) {
  const PartialMove entry = Must(view.Enter(state, steps));
  if (entry.move) made.insert(*entry.move);
  EXPECT_TRUE(steps.empty() || entry.move.has_value() == entry.next.empty());
  for (const BoardStep step : entry.next) {
    steps.push_back(step);
    EnterAll(view, state, steps, made);
    steps.pop_back();
  }
}

// The move that the steps make, or why they are refused.
std::string Entered(const std::string& game, const std::string& position,
                    const std::vector<BoardStep>& steps) {
  const auto state = Must(Must(MakeGame(game))->ParsePosition(position));
  const absl::StatusOr<PartialMove> entry = state->view().Enter(*state, steps);
  if (!entry.ok()) return ErrorOf(entry);
  return entry->move ? state->FormatMove(*entry->move) : "unfinished";
}

std::string WhyOver(const std::string& game, const std::string& position) {
  const auto end = Must(Must(MakeGame(game))->ParsePosition(position));
  return end->view().WhyOver(*end);
}

TEST(BoardView, TheStepsOnOfferMakeExactlyTheLegalMoves) {
  for (const char* name :
       {"go5", "english", "international", "backgammon,rules=book"}) {
    const auto game = Must(MakeGame(name));
    const BoardView& view = game->Start()->view();
    std::vector<Move> room(game->max_legal_moves());
    Random random(1);
    for (const auto state = game->Start(); state->turn() != Turn::kOver;) {
      const std::span<const Move> legal = state->LegalMoves(room);
      if (state->turn() != Turn::kChance) {
        SCOPED_TRACE(state->Diagram());
        std::set<Move> with_steps;
        for (const Move move : legal) {
          const std::vector<BoardStep> steps = view.StepsOf(*state, move);
          if (steps.empty()) continue;
          with_steps.insert(move);
          ASSERT_EQ(Must(view.Enter(*state, steps)).move, move);
        }
        std::vector<BoardStep> steps;
        std::set<Move> made;
        EnterAll(view, *state, steps, made);
        ASSERT_EQ(made, with_steps);
      }
      state->Play(legal[random.Below(legal.size())]);
    }
  }
}

TEST(BoardView, AnyGestureLeadsOnToALegalMoveOrIsRefused) {
  for (const auto& [name, places] : {std::pair{"go5", 27},
                                     {"english", 34},
                                     {"international", 52},
                                     {"backgammon", 29}}) {
    const auto game = Must(MakeGame(name));
    std::vector<Move> room(game->max_legal_moves());
    Random random(2);
    int taken = 0;
    for (const auto state = game->Start(); state->turn() != Turn::kOver;) {
      std::vector<BoardStep> steps;
      for (int i = 0; i < 200 && state->turn() != Turn::kChance; ++i) {
        steps.push_back({random.Below(places), random.Below(places)});
        const auto entry = state->view().Enter(*state, steps);
        if (!entry.ok()) {
          ASSERT_TRUE(absl::IsInvalidArgument(entry.status()));
          steps.pop_back();
        } else if (entry->move) {
          ASSERT_TRUE(state->IsLegal(*entry->move)) << state->Diagram();
          ++taken;
          steps.clear();
        } else {
          ASSERT_FALSE(entry->next.empty()) << state->Diagram();
        }
      }
      const std::span<const Move> legal = state->LegalMoves(room);
      state->Play(legal[random.Below(legal.size())]);
    }
    EXPECT_GT(taken, 0) << name;
  }
}

TEST(BoardView, DraughtsSaysWhyAStepIsRefused) {
  EXPECT_EQ(Entered("english", "B:W18:B9,15", {{9, 13}}),
            "Black must capture with 15x22");
  EXPECT_EQ(Entered("polish", "W:W29,32:B17,25,27", {{32, 23}}),
            "White must capture with 29x13, as the longest capture takes 2 "
            "pieces");
  EXPECT_THAT(Entered("international", "W:WK4:B13,20,32,37", {{4, 38}}),
              testing::EndsWith("this piece lands next on 27 or 31"));
  EXPECT_EQ(Entered("english", "", {{1, 1}}), "the man on 1 is blocked");
  EXPECT_EQ(Entered("english", "", {{22, 22}}), "Black has no piece on 22");
  EXPECT_EQ(Entered("english", "", {{15, 15}}), "Black has no piece on 15");
}

TEST(BoardView, ACaptureIsMadeByItsLastSquareIfNoOtherEndsThere) {
  const std::string two_men = "W:W29,32:B17,25,27";
  EXPECT_EQ(Entered("english", two_men, {{29, 13}}), "29x13");
  EXPECT_EQ(Entered("english", two_men, {{13, 13}}), "29x13");
  EXPECT_THAT(Entered("english", two_men, {{32, 13}}),
              testing::HasSubstr("must capture"));
  const std::string two_ways = "W:WK4:B13,20,32,37";
  EXPECT_THAT(Entered("international", two_ways, {{4, 15}}),
              testing::StartsWith("more than one capture ends on 15"));
  EXPECT_EQ(Entered("international", two_ways, {{4, 27}, {27, 15}}),
            "4x27x38x15");
}

TEST(BoardView, BackgammonSaysWhyAStepIsRefused) {
  const auto opening = [](const std::string& dice, BoardStep step) {
    return Entered("backgammon", "4HPwATDgc/ABMA:" + dice, {step});
  };
  EXPECT_EQ(opening("65", {24, 13}), "24/13");
  EXPECT_EQ(opening("65", {24, 19}), "the opponent holds point 19");
  EXPECT_EQ(opening("65", {24, 22}), "the dice do not allow 24/22");
  EXPECT_EQ(opening("65", {6, 0}),
            "no checker may bear off until all are home");
  EXPECT_EQ(opening("65", {6, 6}), "the dice give the checker on 6 no move");
  EXPECT_EQ(opening("65", {8, 9}), "a checker moves only towards its home");
  EXPECT_EQ(opening("65", {7, 7}), "there is no checker on 7");
}

TEST(BoardView, AnEndingSaysWhichRuleMadeIt) {
  EXPECT_EQ(WhyOver("english", "B:W30:B"), "Black has no piece left");
  EXPECT_EQ(WhyOver("english", "B:W8,11:B4"), "Black is blocked");
  EXPECT_EQ(WhyOver("go5", "pass pass"), "Both sides have passed");
}

TEST(BoardView, TheFirstJumpTellsTwoCapturesWithTheSameEndsApart) {
  const auto game = Must(MakeGame("international"));
  const auto state = Must(game->ParsePosition("W:WK4:B13,20,32,37"));
  const BoardView& view = game->Start()->view();
  const PartialMove begun =
      Must(view.Enter(*state, std::vector<BoardStep>{{4, 27}}));
  EXPECT_EQ(begun.board["taken"], nlohmann::json::array({13}));
  EXPECT_EQ(begun.next, (std::vector<BoardStep>{{27, 38}}));
  const PartialMove done = Must(
      view.Enter(*state, std::vector<BoardStep>{{4, 31}, {31, 42}, {42, 15}}));
  EXPECT_EQ(state->FormatMove(done.move.value()), "4x31x42x15");
}

TEST(BoardView, EitherDieMayBePlayedFirstButNoThird) {
  const auto game = Must(MakeGame("backgammon"));
  const auto state = Must(game->ParsePosition("4HPwATDgc/ABMA:31"));
  const BoardView& view = game->Start()->view();
  const Move point = Must(state->ParseMove("8/5 6/5"));
  EXPECT_EQ(
      Must(view.Enter(*state, std::vector<BoardStep>{{8, 5}, {6, 5}})).move,
      point);
  EXPECT_EQ(
      Must(view.Enter(*state, std::vector<BoardStep>{{6, 5}, {8, 5}})).move,
      point);
  EXPECT_FALSE(view.Enter(*state, std::vector<BoardStep>{{6, 5}, {6, 5}}).ok());
}

TEST(BoardView, TheTerminalBracketsTheLastStone) {
  const auto state = Must(Must(MakeGame("go3"))->ParsePosition("B2 C3"));
  EXPECT_EQ(state->view().DrawText(*state, {.last_move = 2}),
            "   A B C\n"
            " 3 . .(O)3\n"
            " 2 . X . 2\n"
            " 1 . . . 1\n"
            "   A B C\n"
            "Black (X) has taken 0 and White 0; komi is 7\n");
}

TEST(BoardView, TheOpponentsPlayIsNamedByThePersonsPoints) {
  const auto state =
      Must(Must(MakeGame("backgammon"))->ParsePosition("4HPwATDgc/ABMA:22"));
  const Move play = Must(state->ParseMove("13/11(2) 6/4(2)"));
  EXPECT_EQ(state->view().NameMove(*state, play, Turn::kSecond),
            "12/14(2) 19/21(2)");
  EXPECT_EQ(state->view().NameSide(*state, Turn::kSecond, Turn::kSecond), "X");
}

}  // namespace
}  // namespace spar
