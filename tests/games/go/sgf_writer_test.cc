#include <rapidcheck.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "games/formats/text.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/record_count.h"
#include "games/go/scoring/count.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

using ::testing::HasSubstr;

std::string SgfOf(std::string_view game, const Transcript& transcript) {
  return Must(MakeGame(game))->FormatRecord(transcript);
}

TEST(GoSgfWriter, HoldsTheRulesTheHandicapAndTheJudgedScore) {
  const Transcript transcript = {.first_player = "Ren\xE9",
                                 .second_player = "",
                                 .moves = {0, 1, 40},
                                 .judged_score = -2.5,
                                 .round = "3",
                                 .remark = "a]\nb"};
  EXPECT_EQ(SgfOf("go9,komi=0.5,scoring=territory,handicap=2,placement=free",
                  transcript),
            "(;FF[4]GM[1]CA[UTF-8]SZ[9]KM[0.5]RU[Japanese]"
            "SPAR[handicap=2,placement=free,ko=positional]HA[2]AB[aa][ba]PL[W]"
            "PB[René]RO[3]RE[W+2.5]GC[a\\]\nb]\n;W[ee])\n");
  EXPECT_THAT(SgfOf("go9,handicap=2,ko=situational", {}),
              HasSubstr("RU[NZ]SPAR[suicide=no]HA[2]AB[gc][cg]PL[W])"));
}

Rules RandomRules(Random& random) {
  constexpr std::array<float, 9> kKomis = {7,   0,   -6.5, 3.75, 50,
                                           325, 350, 0.1F, 1e-5F};
  Rules rules = {.size = 7 + random.Below(3),
                 .komi = kKomis[random.Below(kKomis.size())],
                 .scoring = static_cast<Scoring>(random.Below(2)),
                 .ko = static_cast<Ko>(random.Below(3)),
                 .suicide = random.Below(2) == 0};
  if (random.Below(2) == 0) {
    rules.handicap = 2 + random.Below(3);
    rules.placement = static_cast<Placement>(random.Below(3));
  }
  return rules;
}

TEST(GoSgfWriter, AnyGameReadsBackWithItsRulesAndItsText) {
  const std::vector<std::string> starts = {
      "", "", "", "turn=W", "turn=B", "black=A1,B2 turn=W", "white=C3 D4 pass"};
  EXPECT_TRUE(rc::check([&](uint64_t seed, const std::string& name) {
    Random random(seed);
    const Rules rules = RandomRules(random);
    const std::shared_ptr<const Game> game = MakeGo(rules);
    Transcript transcript = {.first_player = name,
                             .second_player = "\\",
                             .moves = {},
                             .start = *rc::gen::elementOf(starts),
                             .round = "[1",
                             .remark = "x]\\\n)(;GM[1]CA[Big5];B[aa]"};
    const std::unique_ptr<State> state =
        Must(game->ParsePosition(transcript.start));
    std::vector<Move> buffer(game->max_legal_moves());
    for (int left = random.Below(random.Below(2) == 0 ? 5 : 400);
         left > 0 && state->turn() != Turn::kOver; --left) {
      const std::span<Move> moves = state->LegalMoves(buffer);
      state->Play(transcript.moves.emplace_back(
          moves[random.Below(static_cast<int>(moves.size()))]));
    }

    const std::string sgf = game->FormatRecord(transcript);
    RC_ASSERT(IsUtf8(sgf));
    const GamesRead read = ReadGames(sgf + sgf);
    RC_ASSERT(read.games.size() == 2U);
    const Record& record = read.games.back();
    RC_ASSERT(*RulesOf(*record.game) == rules);
    RC_ASSERT(record.implied.empty());
    const std::unique_ptr<State> end = record.Final();
    RC_ASSERT(end->Diagram() == state->Diagram());
    RC_ASSERT(end->viewer() == state->viewer());
    RC_ASSERT(end->Result().score == state->Result().score);
    RC_ASSERT(TagOf(record, "PB") == ToUtf8Line(name));
    RC_ASSERT(record.second_player == transcript.second_player);
    RC_ASSERT(TagOf(record, "RO") == transcript.round);
    RC_ASSERT(TagOf(record, "GC") == transcript.remark);
  }));
}

TEST(GoSgfWriter, MarksTheTerritoryOfAGameThatWasCounted) {
  // Black walls off the top row, with a dead stone in it, and White the bottom.
  const Transcript transcript = {
      .first_player = "",
      .second_player = "",
      .moves = {16, 16},
      .judged_score = -2,
      .start = "black=A3,B3,C3,D3 white=A2,B2,C2,D2,A4",
      .dead = std::vector<Move>{0}};
  EXPECT_THAT(SgfOf("go4,komi=2", transcript),
              HasSubstr(";W[]TB[aa][ba][ca][da]TW[ad][bd][cd][dd])"));
}

TEST(GoSgfWriter, AnyCountReadsBack) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const Rules rules = RandomRules(random);
    const auto end = Position::Start(rules);
    Transcript transcript;
    std::vector<Move> room(rules.points() + 1);
    for (int left = 10 + random.Below(80); left > 0 && !end->stopped();
         --left) {
      const std::span<Move> moves = end->PlausibleMoves(room);
      end->Play(
          transcript.moves.emplace_back(moves[random.Below(moves.size())]));
    }
    while (!end->stopped())
      end->Play(transcript.moves.emplace_back(rules.pass()));
    std::vector<Move> points(random.Below(8));
    for (Move& point : points) point = random.Below(rules.points());
    transcript.dead = ChainsAt(*end, points);

    const Record record = FirstGame(MakeGo(rules)->FormatRecord(transcript));
    RC_ASSERT(record.dead == *transcript.dead);
    const RecordCount count = Must(CountRecord(record, record.dead));
    RC_ASSERT(
        (rules.scoring == Scoring::kArea ? count.area : count.territory) ==
        end->ScoreWithout(*transcript.dead));
  }));
}

TEST(GoSgfWriter, AnnotationsAreAddedToAllThatTheFileHeld) {
  const Record record = FirstGame(
      "(;SiZe[9]PB[Ren\xE9]LB[aa:x\\:y];B[ee]C[Mine \\]]TE[1]"
      "(;W[cc];W[aa])(;W[gg]C[Or this]))");
  const std::vector<Annotation> notes = {
      {.mark = "??", .comment = "one", .better = 0, .win_rate = 0.25},
      {.mark = "?!", .comment = "", .better = 60},
      {.mark = "?", .comment = "three", .better = std::nullopt}};
  EXPECT_EQ(Must(FormatAnnotated(record, notes)),
            "(;SZ[9]PB[René]LB[aa:x\\:y]FF[4]GM[1]CA[UTF-8]AN[Spar]\n"
            "(;B[ee]C[Mine \\]\n\none]TE[1]SBKV[25.0]\n"
            "(;W[cc]DO[];W[aa]BM[1]C[three])\n"
            "(;W[gg]C[Or this]))\n"
            "(;B[aa]C[Spar's choice]))\n");
}

}  // namespace
}  // namespace spar::go
