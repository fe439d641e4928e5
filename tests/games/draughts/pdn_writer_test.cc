#include "games/draughts/records/pdn_writer.h"

#include <array>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "games/draughts/moves.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/draughts/pdn_records.h"

namespace spar::draughts {
namespace {

using ::testing::HasSubstr;

std::string Write(std::string_view name, std::string_view moves,
                  Transcript transcript = {}) {
  const auto game = Must(MakeGame(name));
  transcript.moves = ReadFirst(moves, {.game = game}).moves;
  return game->FormatRecord(transcript);
}

std::vector<Move> PlayAtRandom(State& state, size_t plies, Random& random) {
  std::vector<Move> moves;
  MoveBuffer room;
  while (moves.size() < plies && state.turn() != Turn::kOver) {
    const std::span<const Move> legal = state.LegalMoves(room);
    state.Play(moves.emplace_back(
        legal[random.Below(static_cast<int>(legal.size()))]));
  }
  return moves;
}

TEST(PdnWriter, WritesTagsNumbersAndAResignation) {
  EXPECT_EQ(Write("english", "11-15 22-18 15x22",
                  {.first_player = "Ann \"A\"\n\\",
                   .second_player = "Bob",
                   .moves = {},
                   .conceded_by = Turn::kSecond}),
            R"([Event "Spar match"]
[White "Bob"]
[Black "Ann \"A\" \\"]
[Result "1-0"]
[Termination "normal"]
[GameType "21"]

1. 11-15 22-18 2. 15x22 {White resigns} *

)");
}

TEST(PdnWriter, ScoresEachGameInItsOwnWay) {
  const auto result = [](std::string_view game, std::string_view moves) {
    return ReadFirst(Write(game, moves)).result;
  };
  EXPECT_EQ(result("english,fen=B:W14:B9", "9x18"), "1-0");
  EXPECT_EQ(result("losing,fen=B:W14:B9", "9x18"), "0-1");
  EXPECT_EQ(result("polish,fen=B:W14:B9", "9x18"), "0-1");
  EXPECT_EQ(result("international,fen=W:W28:B23", "28x19"), "2-0");
  EXPECT_EQ(result("international", "32-28"), "*");
  EXPECT_EQ(result("english,fen=B:WK32:BK1",
                   "1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32"),
            "1/2-1/2");
}

TEST(PdnWriter, NotesAForfeit) {
  Transcript transcript;
  transcript.conceded_by = Turn::kFirst;
  transcript.forfeited = true;
  const std::string pdn = Write("international", "32-28 19-23", transcript);
  EXPECT_THAT(pdn, HasSubstr("[Result \"0-2\"]"));
  EXPECT_THAT(pdn, HasSubstr("{White forfeits}"));
}

TEST(PdnWriter, WritesTheStartTheRoundTheRemarkAndAJudgedResult) {
  const auto game = Must(MakeGame("english"));
  Transcript transcript = {.first_player = "",
                           .second_player = "",
                           .moves = {},
                           .judged_score = -1,
                           .start = "W:W22:B10",
                           .round = "3",
                           .remark = "a \"]\nb"};
  transcript.moves = {
      Must(Must(game->ParsePosition(transcript.start))->ParseMove("22-18"))};
  EXPECT_EQ(game->FormatRecord(transcript), R"([Event "Spar match"]
[Round "3"]
[Remark "a \"] b"]
[Result "0-1"]
[Termination "adjudication"]
[GameType "21"]
[FEN "W:W22:B10"]

1... 22-18 *

)");
}

TEST(PdnWriter, AnnotatesAGameAndKeepsItsTags) {
  const Record record =
      ReadFirst(R"([Site "Ayr"][FEN "W:W21:B1"] 21-17 1-5 17-13 0-1)");
  std::vector<Annotation> notes(3);
  notes[1] = {"?", "too {slow}", ReadFirst(R"([FEN "B:W17:B1"] 1-6)").moves[0]};
  EXPECT_EQ(Must(FormatAnnotatedPdn(record, notes)), R"([Site "Ayr"]
[FEN "W:W21:B1"]
[Result "0-1"]
[Annotator "Spar"]
[GameType "21"]

1... 21-17 2. 1-5? {[Spar ?] too {slow)} (2. 1-6) 2... 17-13 *

)");
}

// Calls each move a mistake, for the first that is legal.
std::string Criticised(const Record& record) {
  std::vector<Annotation> notes;
  const std::unique_ptr<State> state = record.start->Clone();
  MoveBuffer room;
  for (const Move move : record.moves) {
    notes.push_back({"?", "weak", state->LegalMoves(room).front()});
    state->Play(move);
  }
  return Must(FormatAnnotatedPdn(record, notes));
}

TEST(PdnWriter, CommentsInUtf8AreKept) {
  EXPECT_THAT(Must(FormatAnnotatedPdn(ReadFirst("{Müller} 11-15"),
                                      std::vector<Annotation>(1))),
              testing::HasSubstr("{Müller}"));
}

TEST(PdnWriter, AnnotationsAreAddedToAllThatTheFileHeld) {
  const Record record = ReadFirst(
      "% Club night\n[Annotator \"Ren\xE9\"][Result \"1-0\"][Variant "
      "\"English\"]\n"
      "{Caf\xE9} 7. 11-15! $14 {Old\n Faithful} (7. 9-14 (9-13 {no}) 22-18)\n"
      "23-19 % pause\n(7... 22-18) 1-0 {on time}\n{Next} [A \"\"] *");
  const std::vector<Annotation> notes = {
      {"?", "weak", ReadFirst("9-14").moves[0]},
      {"??", "worse", ReadFirst("11-15 24-20").moves[1]}};
  EXPECT_EQ(Must(FormatAnnotatedPdn(record, notes)), R"(% Club night
[Annotator "René"]
[Result "1-0"]
[Variant "English"]

{Café} 7. 11-15! $14 {Old
 Faithful} (7. 9-14 (9-13 {no}) 22-18) {[Spar] weak}
7... 23-19??
% pause
(7... 22-18) {on time} {[Spar ??] worse} (7... 24-20) *

)");
}

TEST(PdnWriter, ABetterMoveIsInTheFilesOwnNotation) {
  const std::vector<Annotation> notes = {{"", "", ReadFirst("11-15").moves[0]}};
  EXPECT_THAT(Must(FormatAnnotatedPdn(
                  ReadFirst(R"([Variant "American/English"] c3-b4)"), notes)),
              HasSubstr("(1. c3-d4)"));
}

TEST(PdnWriter, RulesThatWereOverruledAreWrittenAnew) {
  const Record record = ReadFirst(R"([GameType "25"][Variant "Russian"] c3-d4)",
                                  {.game = Must(MakeGame("polish"))});
  EXPECT_EQ(ReadFirst(Criticised(record)).game->name(), "polish");
}

TEST(PdnWriter, AnnotatingAgainReplacesOnlySparsRemarks) {
  constexpr auto kRemarks = std::to_array<std::string_view>(
      {"?", "!", "(?!)", "$2", "$14", "{Spar: no}", "{}", "% (\n", "(1. 9-13)",
       "(9-14 (9-13 {a}) 22-18 %\n)"});
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::string text;
    for (const char* part :
         {"", "[Site \"Ayr\"]", "11-15", "23-19", "2. 8-11", "1-0"}) {
      absl::StrAppend(&text, part, " ");
      for (int i = random.Below(3); i > 0; --i) {
        const std::string_view remark = kRemarks[random.Below(kRemarks.size())];
        // A variation needs a move before it and a result after it.
        if (remark[0] == '{' ||
            (absl::StrContains(text, '-') && !absl::StrContains(text, "1-0")))
          absl::StrAppend(&text, remark, " ");
      }
    }
    SCOPED_TRACE(text);
    const Record record = ReadFirst(text);
    const Record again = ReadFirst(Criticised(record));
    EXPECT_EQ(Criticised(again), Criticised(record));
    EXPECT_EQ(Must(FormatAnnotatedPdn(again, {})),
              Must(FormatAnnotatedPdn(record, {})));
  }
}

TEST(PdnWriter, RandomGamesReadBackTheSame) {
  for (const Rules* rules : kAllRules) {
    for (int seed = 0; seed < 60; ++seed) {
      Random random(seed);
      Position position(*rules, rules->start());
      PlayAtRandom(position, seed % 30, random);
      const Position start(*rules, position.board());
      position = start;
      const Transcript transcript = {
          .first_player = "hub:\"x\" \\\"]",
          .second_player = "{é}\\",
          .moves = PlayAtRandom(position, 1000, random)};

      const std::string pdn = FormatPdn(start, transcript);
      SCOPED_TRACE(pdn);
      const Record record = ReadFirst(pdn);
      EXPECT_EQ(record.game->name(), rules->name);
      EXPECT_EQ(record.start->FormatPosition(), start.FormatPosition());
      EXPECT_EQ(record.moves, transcript.moves);
      EXPECT_EQ(record.first_player, transcript.first_player);
      EXPECT_EQ(record.second_player, transcript.second_player);
      EXPECT_EQ(pdn.find("[FEN") == pdn.npos, seed % 30 == 0);
      for (const std::string_view line : absl::StrSplit(pdn, '\n'))
        EXPECT_TRUE(line.size() < 80 || line.starts_with("[FEN"));
    }
  }
}

}  // namespace
}  // namespace spar::draughts
