#include "engine/hub/notation.h"

#include <array>
#include <string>

#include "games/draughts/fen.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using draughts::kEnglish;
using draughts::kInternational;
using ::testing::AllOf;
using ::testing::HasSubstr;

// An international move as we would write it, or why it is refused.
std::string Reread(std::string_view fen, std::string_view text) {
  const absl::StatusOr<Move> move =
      ParseHubMove(kInternational, Must(ParseFen(kInternational, fen)), text);
  return move.ok() ? FormatHubMoves(kInternational, std::array{*move})
                   : ErrorOf(move);
}

TEST(HubNotation, ABoardIsALetterASquare) {
  EXPECT_EQ(
      FormatHubBoard(kInternational, kInternational.start()),
      "W" + std::string(20, 'b') + std::string(10, 'e') + std::string(20, 'w'));
  const std::string text = "BWb" + std::string(28, 'e') + "wB";
  const draughts::Board board = Must(ParseHubBoard(kEnglish, text));
  EXPECT_EQ(FormatFen(kEnglish, board), "B:WK1,31:B2,K32");
  EXPECT_EQ(FormatHubBoard(kEnglish, board), text);
}

TEST(HubNotation, ABadBoardIsRefusedWithTheCause) {
  const auto error = [](const std::string& front) {
    return ErrorOf(ParseHubBoard(kEnglish, front + std::string(31, 'e')));
  };
  EXPECT_EQ(error("W"), "a position in english has 33 letters, not 32");
  EXPECT_THAT(error("we"), HasSubstr("side to move"));
  EXPECT_THAT(error("Wk"), HasSubstr("square 1 holds 'k'"));
  EXPECT_EQ(error("Ww"), "White's man on 1 stands on its crowning row");
}

TEST(HubNotation, ThePiecesTakenTellApartCapturesWithTheSameEnds) {
  constexpr std::string_view kFen = "W:WK4:B13,20,32,37";
  EXPECT_EQ(Reread(kFen, "4x15x32x20x13"), "4x15x13x20x32");
  EXPECT_EQ(Reread(kFen, "4x15x13x37x20"), "4x15x13x20x37");
  EXPECT_THAT(Reread(kFen, "4x15"),
              AllOf(HasSubstr("4x15x13x20x32"), HasSubstr("4x15x13x20x37")));
}

TEST(HubNotation, ACaptureMayLeaveOutItsVictimsButNotMistakeThem) {
  EXPECT_EQ(Reread("W:W28:B23", "28x19"), "28x19x23");
  EXPECT_THAT(Reread("W:W28:B23", "28x19x22"), HasSubstr("fit 28x19x23"));
  EXPECT_THAT(Reread("W:W28:B23", "28-22"), HasSubstr("must capture"));
  EXPECT_THAT(Reread("W:W28:B23", "28"), HasSubstr("is not a move"));
}

}  // namespace
}  // namespace spar::engine
