#include "games/draughts/endgames/endgames.h"

#include <array>
#include <filesystem>
#include <stop_token>
#include <string>

#include "absl/strings/str_cat.h"
#include "games/draughts/draughts.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/position.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "tests/support/known_answers.h"
#include "tests/support/scratch_folder.h"

namespace spar::draughts {
namespace {

// Under a sanitizer, four pieces take minutes.
#ifdef __SANITIZE_ADDRESS__
constexpr int kTestedPieces = 3;
#else
constexpr int kTestedPieces = 4;
#endif

Endgames& Opened(const Rules& rules, int pieces) {
  Must(
      Endgames::Of(rules).Open({.folder = {}, .pieces = pieces, .threads = 2}));
  return Endgames::Of(rules);
}

// Wins, draws and losses.
std::array<int64_t, 3> CountEntries(const Rules& rules,
                                    const Material& material) {
  const Endgames& endgames = Opened(rules, kTestedPieces);
  const TableIndex index(rules, material);
  std::array<int64_t, 3> counts = {};
  for (int64_t number = 0; number < index.men_count(); ++number) {
    const Board men = index.Men(number);
    if ((men.own() & men.enemy()) != 0) continue;
    for (int64_t kings = 0; kings < index.kings_count(); ++kings) {
      const Entry entry =
          endgames.Probe(index.WithKings(men, kings)).value_or(Entry());
      ++counts[entry.drawn() ? kDraw : (entry.won() ? kWin : kLoss)];
    }
  }
  return counts;
}

TEST(Endgames, HaveTheKnownCounts) {
  for (const auto& row : KnownAnswers("draughts_endgames.tsv")) {
    const auto number = [&](int column) { return std::stoi(row[column]); };
    if (number(1) + number(2) + number(3) + number(4) > kTestedPieces) continue;
    EXPECT_EQ(CountEntries(*RulesOf(*Must(MakeGame(row[0]))),
                           {number(1), number(2), number(3), number(4)}),
              (std::array<int64_t, 3>{number(6), number(7), number(8)}))
        << absl::StrCat(row[0], " ", row[1], row[2], row[3], row[4]);
  }
}

// For the first player: 1, 0 or -1.
std::optional<float> ExactValue(const Position& position) {
  const std::optional<Outcome> result = position.turn() == Turn::kOver
                                            ? position.Result()
                                            : position.ExactResult();
  if (!result) return std::nullopt;
  return result->chances[kWin] - result->chances[kLoss];
}

Position RandomEnding(const Rules& rules, int pieces, Random& random) {
  Board board = {.to_move = random.Below(2) == 0 ? kWhite : kBlack};
  while (Count(board.occupied()) < pieces) {
    const Squares square =
        Only(rules.Numbered(1 + random.Below(rules.square_count())));
    if ((board.occupied() & square) != 0) continue;
    const int placed = Count(board.occupied());
    const int colour = placed < 2 ? placed : random.Below(2);
    board.pieces[colour] |= square;
    if (random.Below(3) > 0 || (rules.crowning_row[colour] & square) != 0)
      board.kings |= square;
  }
  return {rules, board};
}

// Games are finite, so values that agree with those one move on are the true
// ones, with all the draw rules and whatever has gone before.
void ExpectOneMoveToBearOut(const Position& position, float value) {
  const float sign = position.turn() == Turn::kFirst ? 1 : -1;
  MoveBuffer room;
  const std::span<const Move> perfect = position.PerfectMoves(room);
  const std::vector<Move> best(perfect.begin(), perfect.end());
  const std::string fen = FormatFen(position.rules(), position.board());
  ASSERT_FALSE(best.empty()) << fen;
  for (const Move move : position.LegalMoves(room)) {
    Position after = position;
    after.Play(move);
    const std::optional<float> next = ExactValue(after);
    if (std::ranges::count(best, move) > 0 || sign * value == -1) {
      ASSERT_EQ(next, value) << fen;
    } else if (next) {
      ASSERT_LE(sign * *next, sign * value) << fen;
    }
  }
}

TEST(Endgames, ExactValuesHoldUnderTheDrawRules) {
  for (const Rules* rules : kAllRules) {
    const int pieces = rules->size == 8 ? kTestedPieces : 3;
    Opened(*rules, pieces);
    Random random(1);
    int decisive = 0;
    for (int game = 0; game < 400; ++game) {
      Position position = RandomEnding(*rules, pieces - (game % 2), random);
      std::array<Move, 2> last = {};
      for (int ply = 0; position.turn() != Turn::kOver; ++ply) {
        if (const std::optional<float> value = ExactValue(position)) {
          ASSERT_NO_FATAL_FAILURE(ExpectOneMoveToBearOut(position, *value));
          decisive += *value != 0 ? 1 : 0;
        }
        // Going to and fro brings on repetitions.
        MoveBuffer room;
        const std::span<const Move> moves = position.LegalMoves(room);
        Move& move = last[ply % 2];
        move = MakeMove(To(move), From(move));
        if (random.Below(3) > 0 || !position.IsLegal(move))
          move = moves[random.Below(static_cast<int>(moves.size()))];
        position.Play(move);
      }
    }
    EXPECT_GT(decisive, 100) << rules->name;
  }
}

TEST(Endgames, AWinThatTheCountWouldCutShortIsNone) {
  Opened(kEnglish, 3);
  // Two kings need 15 plies to catch one, and none of them restarts the count.
  Position position(kEnglish, Must(ParseFen(kEnglish, "W:WK19,K23:BK28")));
  EXPECT_EQ(ExactValue(position), -1);
  Random random(2);
  while (position.clock().plies_left() > 1) {
    MoveBuffer room;
    const std::span<const Move> moves = position.LegalMoves(room);
    Position after = position;
    after.Play(moves[random.Below(static_cast<int>(moves.size()))]);
    if (after.clock().repetitions() == 0 &&
        !CanCapture(kEnglish, after.board()) && after.turn() != Turn::kOver) {
      position = after;
    } else if (random.Below(20) == 0) {
      position = {kEnglish, Must(ParseFen(kEnglish, "W:WK19,K23:BK28"))};
    }
  }
  EXPECT_EQ(ExactValue(position), 0);
  EXPECT_EQ(ExactValue(Position(kEnglish, position.board())), -1);
}

class EndgameFiles : public testing::Test {
 protected:
  // As a new process would. Returns whether anything had to be built.
  bool Open(Endgames& endgames, int pieces) {
    bool built = false;
    Must(endgames.Open({.folder = folder_.path(),
                        .pieces = pieces,
                        .progress = [&](double) { built = true; }}));
    return built;
  }
  bool Open(int pieces) {
    Endgames endgames(kEnglish);
    return Open(endgames, pieces);
  }
  std::string Contents() { return Must(ReadFile(file_, 1 << 20)); }

  ScratchFolder folder_;
  Path file_ = folder_ / "english-1/0201.table";
  Board board_ = Must(ParseFen(kEnglish, "W:WK19,K23:BK28"));
};

TEST_F(EndgameFiles, AreBuiltOnceAndLargerOnesAreUsedToo) {
  EXPECT_TRUE(Open(3));
  Endgames endgames(kEnglish);
  EXPECT_FALSE(Open(endgames, 2));
  EXPECT_TRUE(endgames.Probe(board_).value_or(Entry()).won());
}

TEST_F(EndgameFiles, AreRebuiltIfChangedCutShortOrSwapped) {
  Open(3);
  const std::string sound = Contents();
  std::string changed = sound;
  changed[1234] ^= 1;
  for (const std::string& damaged :
       {changed, sound.substr(0, 1000), std::string(),
        Must(ReadFile(folder_ / "english-1/0102.table", 1 << 20))}) {
    Must(WriteFileAtomically(file_, damaged));
    EXPECT_TRUE(Open(3));
    EXPECT_TRUE(Contents() == sound);
  }
}

TEST_F(EndgameFiles, DamageThatAProbeFindsGivesNoAnswer) {
  Open(3);
  std::string changed = Contents();
  changed[1234] ^= 1;
  Must(WriteFileAtomically(file_, changed));
  Endgames endgames(kEnglish);
  Open(endgames, 2);
  EXPECT_FALSE(endgames.Probe(board_));
  EXPECT_FALSE(std::filesystem::exists(file_));
}

TEST_F(EndgameFiles, AStoppedBuildKeepsWhatItHasFinished) {
  std::stop_source stop;
  const auto stop_late = [&](double share) {
    if (share > 0.5) stop.request_stop();
  };
  EXPECT_TRUE(absl::IsCancelled(Endgames(kEnglish).Open(
      {folder_.path(), 3, 2, stop_late, stop.get_token()})));
  const auto written = std::filesystem::last_write_time(file_);
  EXPECT_TRUE(Open(3));
  EXPECT_EQ(std::filesystem::last_write_time(file_), written);
  EXPECT_FALSE(Open(3));
}

}  // namespace
}  // namespace spar::draughts
