#include "games/board_view.h"

#include <set>
#include <vector>

#include "games/registry.h"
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
