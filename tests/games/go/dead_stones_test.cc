#include "games/go/scoring/dead_stones.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "games/go/scoring/area.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::go {
namespace {

// X is Black and O is White, and the dead are in small letters.
using Rows = std::vector<std::string>;

// The picture as it is judged from an estimate in the same form: X and O for
// the owners of points, and anything else for doubt.
Rows Judged(Rows picture, const Rows& estimate = {}, bool searches = true) {
  const int size = static_cast<int>(picture.size());
  SetUp stones;
  std::vector<float> ownership(size * size);
  for (int point = 0; point < size * size; ++point) {
    char& letter = picture[point / size][point % size];
    letter = static_cast<char>(std::toupper(letter));
    if (letter != '.')
      (letter == 'X' ? stones.black : stones.white).push_back(point);
    if (estimate.empty()) continue;
    const char owner = estimate[point / size][point % size];
    if (owner != '.') ownership[point] = owner == 'X' ? 0.9F : -0.9F;
  }
  const Verdict verdict =
      JudgeStones(*Must(Position::Start({.size = size}, stones)), ownership,
                  [&] { return searches; });
  for (const Move point : verdict.dead) {
    char& letter = picture[point / size][point % size];
    letter = static_cast<char>(std::tolower(letter));
  }
  return picture;
}

const Rows kAllBlack(7, "XXXXXXX");

// Black's wall and territory, above the corner that a test gives.
Rows Corner(const Rows& rows) {
  Rows picture = {"..X....", ".......", "...X..."};
  picture.insert(picture.end(), rows.begin(), rows.end());
  return picture;
}

TEST(GoDeadStones, BensonsRuleOverridesAnyEstimateWithoutASearch) {
  const Rows picture = Corner({"XXXXXX.", "OOOOOX.", "O.O.OX.", "OxOOOX."});
  EXPECT_EQ(Judged(picture, kAllBlack, /*searches=*/false), picture);
}

TEST(GoDeadStones, AGroupThatIsThoughtDeadLivesIfItCan) {
  for (const Rows& rows : std::vector<Rows>{
           // A seki around three stones, and one with an eye each.
           {"XXXXXXX", "XXXXXXX", "OOOOOOO", "O.XXX.O"},
           {"XXXXXXX", "OOOOOOO", "OXXXXO.", "OX.X.OO"},
           // A straight four, and a straight three with its owner to move.
           {".......", "XXXXXX.", "OOOOOX.", "....OX."},
           {"XXXXXX.", "OOOOOX.", "OOOOOX.", "O...OX."}}) {
    EXPECT_EQ(Judged(Corner(rows), kAllBlack), Corner(rows));
  }
}

TEST(GoDeadStones, AGroupThatIsThoughtAliveDiesIfItCannotLive) {
  const Rows estimate = {"XXXXXXX", "XXXXXXX", "XXXXXXX", "XXXXXXX",
                         "OOOOXXX", "OOOOXXX", "OOOOXXX"};
  for (const Rows& rows :
       std::vector<Rows>{// One eye, a square four, and a bulky five with its
                         // vital point taken.
                         {"XXXXX..", "ooooX..", "ooooX..", "..ooX.."},
                         {"XXXXX..", "ooooX..", "..ooX..", "..ooX.."},
                         {"XXXXX..", "ooooX..", "..ooX..", ".X.oX.."}}) {
    EXPECT_EQ(Judged(Corner(rows), estimate), Corner(rows));
  }
}

TEST(GoDeadStones, ABentFourInTheCornerIsDead) {
  const Rows picture = Corner({"XXXXXX.", "ooXXXX.", ".ooooX.", "XXX.oX."});
  EXPECT_EQ(Judged(picture, kAllBlack), picture);
}

TEST(GoDeadStones, AreFoundWithNoEstimateAtAll) {
  const Rows picture = {"...XO..", ".X.XO..", "...XO.x", ".o.XO..",
                        "..XXO..", ".X.XOO.", "...XO.."};
  EXPECT_EQ(Judged(picture), picture);
}

TEST(GoDeadStones, NothingIsDeadInTheOpening) {
  const Rows picture = {".......", ".......", "..X.X..", ".......",
                        "..X.O..", ".......", "......."};
  EXPECT_EQ(Judged(picture, kAllBlack), picture);
}

TEST(GoDeadStones, WholeChainsDieAndNoEstimateOverridesBensonsRule) {
  Random random(1);
  int safe_stones = 0;
  for (int game = 0; game < 30; ++game) {
    const std::unique_ptr<Position> position = Position::Start({.size = 5});
    std::vector<Move> room(26);
    for (int ply = 0; ply < 35 && position->turn() != Turn::kOver; ++ply) {
      const std::span<Move> moves = position->PlausibleMoves(room);
      position->Play(moves[random.Below(static_cast<int>(moves.size()))]);
    }
    std::vector<float> ownership(25);
    for (float& owner : ownership) owner = (2 * random.Uniform()) - 1;
    const Verdict verdict =
        JudgeStones(*position, ownership, [] { return true; });
    EXPECT_EQ(ChainsAt(*position, verdict.dead), verdict.dead);

    const Board<6> board = BoardOf(*position);
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      const auto safe = SafeTerritory(board, colour);
      ((safe | board.Beside(safe)) - board.empty()).ForEach([&](int cell) {
        ++safe_stones;
        EXPECT_EQ(std::ranges::count(verdict.dead, board.PointOf(cell)),
                  board.stones(colour).Has(cell) ? 0 : 1)
            << position->Diagram();
      });
    }
  }
  EXPECT_GT(safe_stones, 50);
}

}  // namespace
}  // namespace spar::go
