#include "games/go/scoring/territory.h"

#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/scoring/count.h"
#include "games/go/scoring/score_state.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

// Rows parted by '/'. Stones are x and o, or b and w if dead. Anything else is
// empty, such as z and a for Black's territory and White's.
struct Picture {
  explicit Picture(std::string_view rows)
      : marks(absl::StrReplaceAll(rows, {{"/", ""}})),
        board(Width(rows), static_cast<int>(marks.size()) / Width(rows)) {
    for (int point = 0; point < std::ssize(marks); ++point) {
      const char mark = marks[point];
      const int cell = board.CellOf(point);
      if (mark == 'x' || mark == 'b') board.SetUp(Colour::kBlack, cell);
      if (mark == 'o' || mark == 'w') board.SetUp(Colour::kWhite, cell);
      if (mark == 'b' || mark == 'w') dead |= Bitboard<6>::Of(cell);
    }
  }

  static int Width(std::string_view rows) {
    return static_cast<int>(std::min(rows.find('/'), rows.size()));
  }

  // The marks, with z and a on just the points that count as territory.
  std::string Counted() const {
    const auto [black, white] =
        ScoreState<6>(Scoring::kTerritory).Owned(board, dead);
    std::string counted = absl::StrReplaceAll(marks, {{"z", "."}, {"a", "."}});
    for (int point = 0; point < std::ssize(marks); ++point) {
      if (marks[point] == 'x' || marks[point] == 'o') continue;
      if (black.Has(board.CellOf(point))) counted[point] = 'z';
      if (white.Has(board.CellOf(point))) counted[point] = 'a';
    }
    return counted;
  }

  // Of a square picture, with no komi.
  std::unique_ptr<Position> Start(Scoring scoring = Scoring::kTerritory) const {
    SetUp set_up;
    for (Move point = 0; point < marks.size(); ++point) {
      const int cell = board.CellOf(static_cast<int>(point));
      if (board.stones(Colour::kBlack).Has(cell)) set_up.black.push_back(point);
      if (board.stones(Colour::kWhite).Has(cell)) set_up.white.push_back(point);
    }
    return Must(Position::Start(
        {.size = board.size(), .komi = 0, .scoring = scoring}, set_up));
  }

  std::vector<Move> DeadPoints() const {
    std::vector<Move> points;
    dead.ForEach([&](int cell) { points.push_back(board.PointOf(cell)); });
    return points;
  }

  std::string marks;
  Board<6> board;
  Bitboard<6> dead;
};

// Each group at the bottom has a square four, which is one eye.
constexpr std::string_view kLargeEyeSeki =
    "zzzxoaaaa/"
    "zzzxoaaaa/"
    "zzzxoaaaa/"
    "zzzxoaaaa/"
    "zzzxoaaaa/"
    "xxxxooooo/"
    "ooooxxxxx/"
    "..oo.xx../"
    "..oo.xx..";

// Black takes F9 at E9, and must fill F9 once White plays H9.
constexpr std::string_view kThrowIn =
    "zxzx.wx.o/"
    "xxxxxxooo/"
    "oooooooaa/"
    "aaaaaaaaa/"
    "aaaaaaaaa/"
    "aaaaaaaaa/"
    "aaaaaaaaa/"
    "aaaaaaaaa/"
    "aaaaaaaaa";

void PlayAll(Position& position, std::string_view moves) {
  for (const std::string_view move : absl::StrSplit(moves, ' '))
    position.Play(Must(position.ParseMove(move)));
}

TEST(GoJapaneseCount, LeavesOutEyesInSekiAndPointsThatMustBeFilled) {
  for (const std::string_view rows : std::to_array<std::string_view>({
           kLargeEyeSeki,
           kThrowIn,
           // A row of false eyes, each to be filled in its turn.
           "zxzx.xx.xx.o/"
           "xxxxxoxxoooo/"
           "oooooooooaoa",
           // The stone in the middle is never in atari.
           "zxzxzxz/"
           "xxxoxxx/"
           "ooooooo/"
           "aoaaaaa",
           // A straight four lives, beside however many neutral points.
           "zzzzx.oaoa/"
           "xxxxx.oooo",
       })) {
    const Picture picture(rows);
    EXPECT_EQ(picture.Counted(), picture.marks) << rows;
  }
}

TEST(GoJapaneseCount, ADeadStoneOnAPointThatMustBeFilledIsStillAPrisoner) {
  const Picture picture(kThrowIn);
  EXPECT_EQ(CountWithout(*picture.Start(), picture.DeadPoints()).score,
            2 + 1 - 56);
}

TEST(GoJapaneseCount, TheCleanUpGainsNothingInASekiOrOnAFalseEye) {
  const std::unique_ptr<Position> seki = Picture(kLargeEyeSeki).Start();
  PlayAll(*seki, "pass pass J1 pass pass");
  EXPECT_EQ(seki->Result().score, 15 - 20);
  std::vector<int8_t> owners(81);
  seki->Ownership(owners);
  EXPECT_THAT(std::span(owners).last(9),
              testing::ElementsAre(0, 0, -1, -1, 0, 1, 1, 0, 0));

  const std::unique_ptr<Position> filled = Picture(kThrowIn).Start();
  PlayAll(*filled, "pass pass E9 H9 F9 pass pass");
  EXPECT_EQ(filled->Result().score, 2 + 1 - 56);
  EXPECT_EQ(CountWithout(*filled, {}).score, 2 + 1 - 56);
}

TEST(GoJapaneseCount, ASekiIsListedUnderEitherScoring) {
  for (const Scoring scoring : {Scoring::kArea, Scoring::kTerritory}) {
    const Count count =
        CountWithout(*Picture(kLargeEyeSeki).Start(scoring), {});
    EXPECT_EQ(FormatPointList({.size = 9}, count.seki),
              "A3,B3,C3,D3,E3,F3,G3,H3,J3,C2,D2,F2,G2,C1,D1,F1,G1");
    EXPECT_EQ(count.owners.back(), 1);
  }
}

TEST(GoJapaneseCount, ReportedGamesGetTheirResultsAndTheirSekis) {
  struct Game {
    std::string file;
    std::string dead;
    float score;
    size_t in_seki;
  };
  for (const auto& [file, dead, score, in_seki] : {
           Game{"false-eye", "", -18.5, 0},
           Game{"seki-eye-territory", "", -11.5, 8 + 9},
           Game{"seki-straight-five", "B6,H8", 7.5, 9 + 3},
           Game{"seki-one-eye-each", "D7,H5", -7.5, 9 + 9},
       }) {
    const Record record = FirstGame(Must(ReadFile(
        absl::StrCat("tests/fixtures/reported/", file, ".sgf"), 1 << 20)));
    const std::unique_ptr<State> end = record.Final();
    const Count count =
        CountWithout(static_cast<const Position&>(*end),
                     Must(ParsePointList(*RulesOf(*record.game), dead)));
    EXPECT_EQ(count.score, score) << file;
    EXPECT_EQ(count.seki.size(), in_seki) << file;
  }
}

TEST(GoJapaneseCount, IsTheSameFromEverySideOfTheBoardAndForEitherColour) {
  const std::shared_ptr<const Game> game = MakeGo({.size = 7});
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    Random random(seed);
    const std::unique_ptr<Position> position = Position::Start({.size = 7});
    std::vector<Move> room(game->max_legal_moves());
    for (int left = 20 + random.Below(60); left > 0; --left) {
      position->PlayOn();
      const std::span<Move> moves = position->PlausibleMoves(room);
      position->Play(moves[random.Below(static_cast<int>(moves.size()))]);
    }
    const Rules rules = {.size = 7, .komi = 0, .scoring = Scoring::kTerritory};
    const go::SetUp stones = SetUpOf(*position);
    const float score = Must(Position::Start(rules, stones))->Score();
    for (const Symmetry& symmetry : game->symmetries()) {
      go::SetUp image;
      for (const Move at : stones.black)
        image.white.push_back(symmetry.points[at]);
      for (const Move at : stones.white)
        image.black.push_back(symmetry.points[at]);
      RC_ASSERT(Must(Position::Start(rules, image))->Score() == -score);
    }
  }));
}

// What follows the first `begin`, up to the next `end`.
std::string_view Between(std::string_view text, std::string_view begin,
                         std::string_view end) {
  text.remove_prefix(text.find(begin) + begin.size());
  return text.substr(0, text.find(end));
}

Picture PictureOfLines(std::string_view lines) {
  return Picture(absl::StrJoin(
      absl::StrSplit(lines, absl::ByAsciiWhitespace(), absl::SkipEmpty()),
      "/"));
}

class Goscorer : public testing::Test {
 protected:
  void SetUp() override {
    const char* checkout = std::getenv("SPAR_GOSCORER");
    if (checkout == nullptr)
      GTEST_SKIP() << "SPAR_GOSCORER does not name a checkout of goscorer";
    tests_ = Path(checkout) / "python";
  }

  Path tests_;
};

TEST_F(Goscorer, MarksTheSameTerritory) {
  int boards = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(tests_ / "expected_test_output")) {
    SCOPED_TRACE(file.path());
    const std::string text = Must(ReadFile(file.path(), 1 << 20));
    const Picture picture = PictureOfLines(Between(text, "BOARD:", "TERR"));
    EXPECT_EQ(picture.Counted(),
              PictureOfLines(Between(text, "TERRITORY:", "SEKI")).marks);
    // It also calls a seki any group that lacks eyes in the open.
    const Board<6> eyeless =
        PictureOfLines(Between(text, "SEKI:", "FALSE")).board;
    EXPECT_TRUE(
        (SekiStones(picture.board, picture.dead) & eyeless.empty()).none());
    ++boards;
  }
  EXPECT_GE(boards, 91);
}

// Its other boards have only totals, of which the first has no komi.
TEST_F(Goscorer, CountsTheSameTotals) {
  const std::string text = Must(ReadFile(tests_ / "test.py", 1 << 20));
  const std::vector<std::string_view> parts =
      absl::StrSplit(Between(text, "def test_final_scoring", "def "), R"(""")");
  ASSERT_GE(parts.size(), 7);
  for (size_t i = 1; i + 1 < parts.size(); i += 2) {
    const Picture picture = PictureOfLines(parts[i]);
    const auto total = [&](char territory, char prisoner) {
      return std::ranges::count(picture.Counted(), territory) +
             std::ranges::count(picture.marks, prisoner);
    };
    EXPECT_EQ(
        absl::StrCat("BLACK: ", total('z', 'w'), ", WHITE: ", total('a', 'b')),
        Between(parts[i + 1], "== { ", " }"));
  }
}

}  // namespace
}  // namespace spar::go
