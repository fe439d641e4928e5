// A module that gives only its name and its rules gets all the rest. Being in
// the registry, it is also played by random_play_test.cc.

#include "games/module.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/board_view.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::toy {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Two players move one pawn along seven squares, and whoever brings it to the
// end wins. Each rolls a die of 1 to 3, and moves at most that far.
class RaceState final : public State {
 public:
  std::unique_ptr<State> Clone() const override {
    return std::make_unique<RaceState>(*this);
  }
  void CopyFrom(const State& other) override {
    *this = static_cast<const RaceState&>(other);
  }
  Turn turn() const override {
    if (left_ == 0) return Turn::kOver;
    return die_ == 0 ? Turn::kChance : viewer();
  }
  Turn viewer() const override { return first_ ? Turn::kFirst : Turn::kSecond; }
  std::span<Move> LegalMoves(std::span<Move> moves) const override {
    std::iota(moves.begin(), moves.end(), 1);
    return moves.first(most());
  }
  bool IsLegal(Move move) const override { return move >= 1 && move <= most(); }
  float Chance(Move move) const override {
    if (die_ != 0) return 1;
    return move == 1 ? 0.5F : 0.25F;
  }
  void Play(Move move) override {
    if (std::exchange(die_, die_ == 0 ? move : 0) == 0) return;
    left_ -= move;
    first_ = !first_;
  }
  Outcome Result() const override {
    return first_ ? Outcome{.chances = {0, 1}} : Outcome{.chances = {1, 0}};
  }
  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override {
    for (Move square = 0; square < 7; ++square) points[square] = square < left_;
    globals[0] = static_cast<float>(die_);
  }
  int PolicyIndex(Move move) const override {
    return static_cast<int>(move) - 1;
  }
  std::string FormatMove(Move move) const override {
    return absl::StrCat(die_ == 0 ? "d" : "+", move);
  }
  absl::StatusOr<Move> ParseMove(std::string_view text) const override {
    for (Move move = 1; move <= most(); ++move) {
      if (text == FormatMove(move)) return move;
    }
    return BadInput(text, " is illegal");
  }
  std::string Diagram() const override {
    return absl::StrCat(left_, " to go\n");
  }

 private:
  Move most() const {
    return left_ > 0 && die_ == 0 ? 3 : std::min(die_, left_);
  }

  Move left_ = 7;
  Move die_ = 0;
  bool first_ = true;
};

class Race final : public Game {
 public:
  // It begins as a name of Go does.
  std::string name() const override { return "go-race"; }
  std::string_view family() const override { return "go-race"; }
  const Encoding& encoding() const override { return encoding_; }
  std::span<const Symmetry> symmetries() const override {
    return {&identity_, 1};
  }
  int max_legal_moves() const override { return 3; }
  int max_length() const override { return 14; }
  std::unique_ptr<State> Start() const override {
    return std::make_unique<RaceState>();
  }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const override {
    std::unique_ptr<State> state = Start();
    for (const auto word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      SPAR_ASSIGN_OR_RETURN(const Move move, state->ParseMove(word));
      state->Play(move);
    }
    return state;
  }
  std::vector<Move> RandomOpening(Random& /*random*/) const override {
    return {};
  }
  float Value(const Outcome& outcome) const override {
    return outcome.chances[0] - outcome.chances[1];
  }

 private:
  Encoding encoding_ = {.height = 1,
                        .width = 7,
                        .planes = 1,
                        .globals = 1,
                        .policy_planes = 1,
                        .outcomes = 2};
  Symmetry identity_ = Symmetry::Identity(encoding_);
};

[[maybe_unused]] const bool kAdded = [] {
  AddGameModule({.families = {"go-race"}, .make = [](std::string_view) {
                   return std::make_shared<const Race>();
                 }});
  return true;
}();

// The file's last game, or the first error.
absl::StatusOr<Record> Read(std::string_view text,
                            const RecordOptions& options = {}) {
  Record last;
  SPAR_RETURN_IF_ERROR(ParseRecords(
      "f", text, options, [&](absl::StatusOr<Record> record) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(last, std::move(record));
        return absl::OkStatus();
      }));
  return last;
}

constexpr std::string_view kRecord =
    "(;FF[4]GM[0]CA[UTF-8]GAME[go-race]SU[d3 +2]PB[Ann]PW[Bob]RE[B+]\n"
    ";W[d2];W[+2];B[d3];B[+3])\n";

TEST(ToyModule, IsListedAmongTheGames) {
  EXPECT_THAT(ErrorOf(MakeGame("chess")),
              HasSubstr("the games are go2 to go19, english, losing, polish, "
                        "international, backgammon, go-race"));
}

TEST(ToyModule, WritesAndReadsGenericSgf) {
  const auto game = Must(MakeGame("go-race"));
  EXPECT_EQ(game->record_format().extension(), "sgf");
  EXPECT_EQ(game->FormatRecord({.first_player = "Ann",
                                .second_player = "Bob",
                                .moves = {2, 2, 3, 3},
                                .start = "d3 +2"}),
            kRecord);

  const Record record = Must(Read(kRecord));
  EXPECT_EQ(record.game->name(), "go-race");
  EXPECT_EQ(record.second_player, "Bob");
  EXPECT_EQ(record.result, "B+");
  EXPECT_THAT(record.moves, ElementsAre(2, 2, 3, 3));
  const RecordSummary summary =
      Must(game->record_format().Summarise(record, std::nullopt));
  EXPECT_EQ(summary.moves, 4);
  EXPECT_EQ(summary.text, " to d3 +2 d2 +2 d3 +3");
}

TEST(ToyModule, AnnotatesItsRecords) {
  std::vector<Annotation> notes(4);
  notes[1] = {.mark = "?", .comment = "too far", .better = 1};
  const std::string text = Must(FormatAnnotated(Must(Read(kRecord)), notes));
  EXPECT_THAT(text, HasSubstr("(;W[+2]BM[1]C[too far];B[d3];B[+3])\n"
                              "(;W[+1]C[Spar's choice])"));
  EXPECT_THAT(Must(Read(text)).moves, ElementsAre(2, 2, 3, 3));
}

TEST(ToyModule, ABadRecordIsRefusedWithItsPlaceAndCause) {
  for (const auto& [rest, error] :
       {std::pair{"GAME[go-race];B[d1]\n;B[+2]",
                  "f:2: game 1, move 2: +2 is illegal"},
        {"GAME[go-race];B[d1];W[+1]", "move 2: it is B's turn"},
        {"GAME[go-race]SU[d3 +3 d3 +3 d1 +1];W[d1]", "already over"},
        {"GAME[go-race]SU[+1]", "f:1: game 1: +1 is illegal"},
        {"GAME[chess]", "unknown game 'chess'"},
        {"GAME[go9]", "unlike go9, have no format of their own"},
        {"GAME[english]", "unlike english"},
        {"GAME[backgammon]", "unlike backgammon"}}) {
    EXPECT_THAT(ErrorOf(Read(absl::StrCat("(;GM[0]", rest, ")"))),
                HasSubstr(error));
  }
  EXPECT_THAT(ErrorOf(Read(kRecord, {.game = Must(MakeGame("go9"))})),
              HasSubstr("this is go-race, not go9"));
}

TEST(ToyModule, IsNeverReadAsAnotherGame) {
  const auto game = Must(MakeGame("go-race"));
  for (const RecordOptions& options :
       {RecordOptions{.game = game}, RecordOptions{.likely = game}}) {
    EXPECT_EQ(ErrorOf(Read("1. 11-15 *", options)),
              "f: it is in no format that holds go-race");
  }
  EXPECT_THAT(ErrorOf(Read("(;SZ[9];B[ee])", {.game = game})),
              HasSubstr("this is Go, not go-race"));
}

TEST(ToyModule, ItsBoardIsItsDiagram) {
  const auto game = Must(MakeGame("go-race"));
  const auto state = Must(game->ParsePosition("d3 +2 d1"));
  const BoardView& view = state->view();
  EXPECT_EQ(view.DrawText(*state, {}), "5 to go\n");
  EXPECT_EQ(view.NameSide(*state, Turn::kSecond, Turn::kFirst), "Second");
  EXPECT_EQ(view.Draw(*state),
            (nlohmann::json{{"kind", "text"}, {"text", "5 to go\n"}}));
  EXPECT_TRUE(Must(view.Enter(*state, {})).next.empty());
  EXPECT_TRUE(view.Handicaps(*game).empty());
}

TEST(RollDice, DrawsEachRollByItsChance) {
  const RaceState state;
  std::array<Move, 3> room = {};
  std::array<int, 4> counts = {};
  Random random(1);
  for (int i = 0; i < 4000; ++i) ++counts.at(RollDice(state, room, random));
  EXPECT_NEAR(counts[1], 2000, 100);
  EXPECT_NEAR(counts[2], 1000, 100);
  EXPECT_NEAR(counts[3], 1000, 100);
}

}  // namespace
}  // namespace spar::toy
