#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "games/board_view.h"
#include "games/draughts/alpha_beta.h"
#include "games/draughts/features.h"
#include "games/draughts/moves.h"
#include "games/draughts/position.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/known_answers.h"

namespace spar::draughts {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

Position At(const std::string& game, const std::string& fen,
            const std::string& moves = "") {
  const auto state = Must(Must(MakeGame(game))->ParsePosition(fen));
  for (const std::string_view move :
       absl::StrSplit(moves, ' ', absl::SkipEmpty()))
    state->Play(Must(state->ParseMove(move)));
  return static_cast<const Position&>(*state);
}

std::vector<std::string> LegalMoves(const std::string& game,
                                    const std::string& fen) {
  const Position position = At(game, fen);
  MoveBuffer room;
  std::vector<std::string> names;
  for (const Move move : position.LegalMoves(room))
    names.push_back(position.FormatMove(move));
  return names;
}

std::string FenError(const std::string& game, const std::string& fen) {
  return ErrorOf(Must(MakeGame(game))->ParsePosition(fen));
}

// Moves kings, with no capture on offer and no repetition, until a draw.
int PliesToDraw(const Position& position, auto allowed) {
  for (uint64_t seed = 0;; ++seed) {
    Random random(seed);
    Position now = position;
    for (int plies = 1, tries = 0; tries < 2000; ++tries) {
      MoveBuffer room;
      const std::span<const Move> moves = now.LegalMoves(room);
      const Move move = moves[random.Below(moves.size())];
      Position next = now;
      next.Play(move);
      if (!allowed(now, move, next) || next.clock().repetitions() > 0 ||
          CanCapture(next.rules(), next.board()) ||
          !CanMove(next.rules(), next.board())) {
        continue;
      }
      if (next.turn() == Turn::kOver) {
        EXPECT_THAT(next.view().WhyOver(next),
                    HasSubstr(absl::StrCat("made ", plies / 2, " moves")));
        return plies;
      }
      now = next;
      ++plies;
    }
  }
}

int KingPliesToDraw(const std::string& game, const std::string& fen) {
  return PliesToDraw(At(game, fen),
                     [](const Position& now, Move move, const Position&) {
                       return Has(now.board().kings, From(move));
                     });
}

TEST(DraughtsMoves, TwoCapturesWithTheSameEndsAreTwoMoves) {
  const std::string fen = "W:WK4:B13,20,32,37";
  EXPECT_THAT(LegalMoves("international", fen),
              UnorderedElementsAre("4x27x38x15", "4x31x42x15"));
  const Position position = At("international", fen);
  EXPECT_EQ(
      ErrorOf(position.ParseMove("4x15")),
      "4x15 could be 4x27x38x15 or 4x31x42x15; write the squares in between");
  EXPECT_EQ(position.FormatMove(Must(position.ParseMove("4x42x15"))),
            "4x31x42x15");
  EXPECT_NE(position.PolicyIndex(Must(position.ParseMove("4x27x15"))),
            position.PolicyIndex(Must(position.ParseMove("4x31x15"))));
}

TEST(DraughtsMoves, RoutesWithTheSameVictimsAreOneMove) {
  EXPECT_THAT(LegalMoves("international", "B:WK1,K2,14,16,31,37,42:BK49"),
              SizeIs(8));
  EXPECT_THAT(LegalMoves("english", "W:WK10:B14,15,22,23"),
              ElementsAre("10x10"));
  EXPECT_EQ(
      At("english", "W:WK10:B14,15,22,23", "10x19x26x17x10").FormatPosition(),
      "B:WK10:B");
}

TEST(DraughtsMoves, OnlyFlyingRulesDemandTheLongestCapture) {
  const std::string fen = "W:W29,32:B18,25,27";
  EXPECT_THAT(LegalMoves("english", fen),
              UnorderedElementsAre("29x15", "32x14"));
  EXPECT_THAT(LegalMoves("english", "W:W29,32:B17,25,27"),
              UnorderedElementsAre("29x13", "32x23"));
  EXPECT_THAT(LegalMoves("polish", "W:W29,32:B17,25,27"), ElementsAre("29x13"));
}

TEST(DraughtsMoves, AManIsCrownedOnlyWhereItStops) {
  EXPECT_EQ(At("english", "W:W11:B6,7", "11x2").FormatPosition(), "B:WK2:B6");
  EXPECT_EQ(At("polish", "W:W11:B6,7", "11x9").FormatPosition(), "B:W9:B");
}

TEST(DraughtsMoves, AnIllegalMoveIsRefusedWithItsCause) {
  const Position position = At("english", "", "11-15 22-18");
  EXPECT_THAT(ErrorOf(position.ParseMove("9-13")),
              HasSubstr("Black must capture with 15x22"));
  EXPECT_THAT(ErrorOf(position.ParseMove("18-14")),
              HasSubstr("Black has no piece on 18"));
  EXPECT_THAT(ErrorOf(position.ParseMove("15x33")), HasSubstr("no square 33"));
  for (const char* text :
       {"", "15", "15x", "x22", "15xx22", "15x22?", "99999999999-1"})
    EXPECT_FALSE(position.ParseMove(text).ok()) << text;
}

TEST(DraughtsMoves, SquaresMayBeAlgebraic) {
  const Position start = At("polish", "");
  for (const char* text : {"c3-d4", "c3d4", "C3 - D4"})
    EXPECT_EQ(start.FormatMove(Must(start.ParseMove(text))), "22-18");
}

TEST(DraughtsFen, ASideWithoutPiecesHasLostOrInTheLosingGameWon) {
  EXPECT_EQ(At("international", "B:W50:B").turn(), Turn::kOver);
  EXPECT_EQ(At("international", "B:W50:B").Result().chances[kWin], 1);
  EXPECT_EQ(At("english", "B:W30:B").Result().chances[kLoss], 1);
  EXPECT_EQ(At("losing", "B:W30:B").Result().chances[kWin], 1);
}

TEST(DraughtsFen, AnImpossiblePositionIsRefused) {
  EXPECT_THAT(FenError("international", "W:W4:B49"),
              HasSubstr("stands on its crowning row"));
  EXPECT_THAT(FenError("english", "W:W20:B20"), HasSubstr("20 is given twice"));
  EXPECT_THAT(FenError("english", "W:W20:W21"), HasSubstr("one with B"));
  EXPECT_THAT(FenError("english", "W:W24-20:B1"), HasSubstr("runs backwards"));
}

TEST(DraughtsFen, RangesSpacesAndMoveCountersAreRead) {
  EXPECT_EQ(At("international", "W:B18-20 :W31, k32:H0:F1.").FormatPosition(),
            "W:W31,K32:B18,19,20");
}

TEST(DraughtsFen, AGameAtOddsStartsFromItsFen) {
  const auto game = Must(MakeGame("english,fen=B:W21-32:B2-12"));
  EXPECT_EQ(Count(static_cast<const Position&>(*game->Start()).board().own()),
            11);
  EXPECT_EQ(Must(MakeGame(game->name()))->name(), game->name());
  Random random(1);
  EXPECT_THAT(game->RandomOpening(random), SizeIs(5));
}

TEST(DraughtsDraws, TheThirdOccurrenceDrawsUnlessThePlayersPlayOn) {
  const std::string round = " 1-6 32-27 6-1 27-32";
  EXPECT_EQ(At("english", "B:WK32:BK1", round + " 1-6 32-27 6-1").turn(),
            Turn::kSecond);
  Position drawn = At("english", "B:WK32:BK1", round + round);
  EXPECT_EQ(drawn.turn(), Turn::kOver);
  EXPECT_EQ(drawn.Result().chances[kDraw], 1);
  EXPECT_THAT(drawn.view().WhyOver(drawn), HasSubstr("for the third time"));
  drawn.PlayOn();
  EXPECT_EQ(drawn.turn(), Turn::kFirst);
}

TEST(DraughtsDraws, EachCodeHasItsCountOfKingMoves) {
  EXPECT_EQ(KingPliesToDraw("english", "B:WK31,K32:BK1,K2"), 80);
  EXPECT_EQ(KingPliesToDraw("polish", "W:WK31,K32:BK1,K2"), 30);
  EXPECT_EQ(KingPliesToDraw("international", "W:WK49,K50:BK1,K2"), 50);
}

TEST(DraughtsDraws, ALoneKingHasItsOwnCounts) {
  EXPECT_EQ(KingPliesToDraw("polish", "W:WK31,K32:BK2"), 10);
  EXPECT_EQ(KingPliesToDraw("international", "W:WK49,47:BK2"), 10);
  // A man on the long diagonal keeps the lone king from having it to itself.
  EXPECT_EQ(KingPliesToDraw("international", "W:WK49,K50,46:BK2"), 32);
  const auto holds_diagonal = [](const Position&, Move, const Position& next) {
    return next.clock().ending_share() * 10 > next.clock().king_plies() - 0.5;
  };
  EXPECT_EQ(
      PliesToDraw(At("international", "W:WK48,K49,K50:BK5"), holds_diagonal),
      10);
}

TEST(DraughtsDraws, ACaptureOrAMansMoveRestartsTheKingCount) {
  const std::string fen = "B:WK14,K32:BK1,K2,4";
  EXPECT_EQ(At("english", fen, "2-7 32-27").clock().king_plies(), 2);
  EXPECT_EQ(At("english", fen, "2-7 32-27 4-8").clock().king_plies(), 0);
  EXPECT_EQ(At("english", fen, "2-7 14-10 7x14").clock().king_plies(), 0);
}

TEST(DraughtsFeatures, BothColoursSeeThemselvesAtTheBottom) {
  const auto seen = [](const Position& position, const std::string& move) {
    std::vector<PointBits> points(16);
    std::vector<float> globals(kGlobalCount);
    position.Encode(points, globals);
    return std::tuple(points, globals,
                      position.PolicyIndex(Must(position.ParseMove(move))));
  };
  EXPECT_EQ(seen(At("english", "W:W22,K30:B9,K4,12"), "22-17"),
            seen(At("english", "B:W24,K29,21:B11,K3"), "11-16"));
}

TEST(AlphaBeta, CountsMaterialOnceTheCapturesHaveEnded) {
  EXPECT_EQ(AlphaBetaValue(At("english", "W:WK32,30:B1"), 0), 150);
  EXPECT_EQ(AlphaBetaValue(At("losing", "W:WK32,30:B1"), 0), -150);
  EXPECT_EQ(AlphaBetaValue(At("polish", "W:WK32,30:B1"), 0), 300);
  EXPECT_EQ(AlphaBetaValue(At("english", "W:W22:B1,18"), 0), 0);
}

TEST(AlphaBeta, PrefersTheQuickerWinAndBreaksTiesByTheSeed) {
  // The book's sixth critical position is won in seven plies by one move.
  const Position won = At("english", "B:W21,K25:BK17,K26");
  std::set<Move> openings;
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    EXPECT_EQ(won.FormatMove(AlphaBetaMove(won, 7, random)), "17-14");
    openings.insert(AlphaBetaMove(At("english", ""), 1, random));
  }
  EXPECT_THAT(openings, SizeIs(7));
}

TEST(DraughtsKnownAnswers, PerftMatchesThePublishedCounts) {
  int checked = 0;
  for (const auto& row : KnownAnswers("draughts_perft.tsv")) {
    // benchmarks/perft does the deeper rows.
    if (std::stoull(row[3]) > 10'000'000) continue;
    const Position position = At(row[0], row[1]);
    EXPECT_EQ(Perft(position.rules(), position.board(), std::stoi(row[2])),
              std::stoull(row[3]))
        << row[0] << " " << row[1] << " " << row[2];
    ++checked;
  }
  EXPECT_GT(checked, 60);
}

TEST(DraughtsMoves, PerftMatchesAartBiksCounts) {
  EXPECT_EQ(Perft(kEnglish, kEnglish.start(), 8), 845931);
  EXPECT_EQ(Perft(kInternational, kInternational.start(), 7), 1049442);
}

// Calls `visit` on each position of some random games of every kind.
void ForEachRandomPosition(auto visit) {
  Random random(1);
  for (const Rules* rules : kAllRules) {
    for (int game = 0; game < 100; ++game) {
      for (Position position(*rules, rules->start());
           position.turn() != Turn::kOver;) {
        MoveBuffer room;
        const std::span<const Move> moves = position.LegalMoves(room);
        visit(position, moves);
        position.Play(moves[random.Below(moves.size())]);
      }
    }
  }
}

TEST(DraughtsMoves, OffersAndMobilityAreThoseOfTheListedMoves) {
  ForEachRandomPosition([](const Position& position,
                           std::span<const Move> moves) {
    const Rules& rules = position.rules();
    const Board& board = position.board();
    Squares ends = 0;
    Squares victims = 0;
    Squares offer_ends = 0;
    std::vector<Move> offers;
    for (const Move move : moves) {
      ends |= Only(To(move));
      victims |= Captured(move);
      if (!CanCapture(rules, After(rules, board, move))) continue;
      offers.push_back(move);
      offer_ends |= Only(To(move));
    }
    MoveBuffer room;
    const Mobility mobility = MobilityOf(rules, board);
    ASSERT_TRUE(std::ranges::equal(ListOffers(rules, board, room), offers) &&
                Offers(rules, board) == offer_ends &&
                mobility.moves == std::ssize(moves) && mobility.ends == ends &&
                mobility.victims == victims &&
                position.must_capture() == (victims != 0))
        << rules.name << " " << *position.FormatPosition();
  });
}

std::vector<std::string> Shots(const Position& position, Trade least) {
  MoveBuffer room;
  std::vector<std::string> names;
  for (const Move move : position.Shots(least, room))
    names.push_back(position.FormatMove(move));
  return names;
}

TEST(DraughtsShots, ATradeCountsOnlyIfItIsAskedFor) {
  const Position position = At("english", "", "11-15");
  EXPECT_THAT(Shots(position, Trade::kGainful), SizeIs(0));
  EXPECT_THAT(Shots(position, Trade::kEven),
              UnorderedElementsAre("22-18", "24-19"));
}

TEST(DraughtsShots, TheSecondSacrificeOfTheBeginnersTrapTakesThreeMen) {
  EXPECT_THAT(
      Shots(At("international", "", "32-28 18-23 37-32"), Trade::kGainful),
      SizeIs(0));
  EXPECT_THAT(Shots(At("international", "", "32-28 18-23 37-32 23-29 34x23"),
                    Trade::kGainful),
              testing::Contains("17-22"));
}

TEST(DraughtsHash, IsTheSameForATranspositionUnlessTheCountsDiffer) {
  EXPECT_EQ(At("english", "", "9-13 22-18 10-14").Hash(),
            At("english", "", "10-14 22-18 9-13").Hash());
  const std::string kings = "B:WK32:BK1";
  EXPECT_EQ(At("english", kings, "1-5 32-28 5-9").Hash(),
            At("english", kings, "1-6 32-28 6-9").Hash());
  EXPECT_NE(At("english", kings, "1-5 32-28 5-9").Hash(),
            At("english", "W:WK28:BK9").Hash());
}

TEST(DraughtsHash, TellsPositionsApart) {
  std::map<std::pair<const Rules*, uint64_t>, Board> seen;
  ForEachRandomPosition([&](const Position& position, auto /*moves*/) {
    const auto first =
        seen.try_emplace({&position.rules(), position.Hash()}, position.board())
            .first;
    ASSERT_EQ(first->second, position.board());
  });
}

}  // namespace
}  // namespace spar::draughts
