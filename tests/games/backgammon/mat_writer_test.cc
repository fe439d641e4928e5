#include <string>
#include <vector>

#include "games/backgammon/ids.h"
#include "games/backgammon/position.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/backgammon/boards.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::backgammon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Transcript TranscriptOf(const Game& game,
                        const std::vector<std::string>& moves) {
  Transcript transcript = {"Ann", "Bob", {}};
  const std::unique_ptr<State> state = game.Start();
  for (const std::string& text : moves)
    state->Play(transcript.moves.emplace_back(Must(state->ParseMove(text))));
  return transcript;
}

TEST(MatWriter, AnEarlyForfeitCostsABackgammonAndTheMatch) {
  const auto game = Must(MakeGame("backgammon,match=5"));
  Transcript transcript =
      TranscriptOf(*game, {"16", "13/7 8/7", "21", "13/10", "43"});
  transcript.conceded_by = Turn::kSecond;
  transcript.forfeited = true;
  EXPECT_EQ(game->FormatRecord(transcript),
            "; [Termination \"forfeit\"]\n\n"
            " 5 point match\n\n"
            " Game 1\n"
            " Ann : 0                        Bob : 0\n"
            "  1)                             61: 13/7 8/7\n"
            "  2) 21: 13/11 11/10\n"
            "      Wins 3 points and the match\n\n");
}

TEST(MatWriter, AResignationWithFourteenMenOffCostsOnePoint) {
  const auto game = Must(MakeGame("backgammon"));
  // The side on roll has one man left, and the other all 15.
  const std::string start = FormatPositionId(BoardOf({{20, 1}}, {{6, 15}}));
  const auto points = [&](Turn loser) {
    return ReadText(game->FormatRecord({.first_player = "Ann",
                                        .second_player = "Bob",
                                        .moves = {},
                                        .conceded_by = loser,
                                        .start = start}))
        .games.at(0)
        .tally->points;
  };
  EXPECT_EQ(points(Turn::kFirst), -1);
  EXPECT_EQ(points(Turn::kSecond), 3);
}

TEST(MatWriter, PlayersKeepTheirColumnsAndTheirPointsFromGameToGame) {
  const auto game = Must(MakeGame("backgammon"));
  Transcript transcript = TranscriptOf(*game, {"61", "13/7 8/7", "21"});
  transcript.conceded_by = Turn::kSecond;
  transcript.running_score = {.games = 3, .points = {4, 1}, .swapped = true};
  EXPECT_EQ(game->FormatRecord(transcript),
            " 0 point match\n\n"
            " Game 4\n"
            " Bob : 4                        Ann : 1\n"
            "  1)                             61: 13/7 8/7\n"
            "                                  Wins 3 points\n\n");
}

TEST(MatWriter, OnlyTheBooksSecondOpeningRollIsWritten) {
  const auto game = Must(MakeGame("backgammon,rules=book"));
  const std::string text = game->FormatRecord(
      TranscriptOf(*game, {"21", "again", "66", "24/18(2) 13/7(2)"}));
  EXPECT_THAT(text, HasSubstr("  1) 66: 24/18 24/18 13/7 13/7\n"));
  EXPECT_EQ(ReadText(text).games.at(0).game->name(), "backgammon,rules=book");
}

TEST(MatWriter, ANameCannotBreakTheFile) {
  const auto game = Must(MakeGame("backgammon"));
  const MatchFile file =
      ReadText(game->FormatRecord({"; x : 4\n Game 2", "", {}, Turn::kFirst}));
  ASSERT_EQ(file.games.size(), 1);
  EXPECT_EQ(file.games[0].first_player, "; x _ 4  Game 2");
  EXPECT_EQ(file.games[0].second_player, "?");
  EXPECT_THAT(file.games[0].tally->score, ElementsAre(0, 3));
}

TEST(MatWriter, TheStartTheRoundTheRemarkAndAJudgedResultReadBack) {
  const auto game = Must(MakeGame("backgammon"));
  // After 31 has been played from the start.
  const std::string start = "sGfwATDgc/ABMA:66";
  const Move play =
      Must(Must(game->ParsePosition(start))->ParseMove("24/18(2) 13/7(2)"));
  const MatchFile file = ReadText(game->FormatRecord({.first_player = "Ann",
                                                      .second_player = "Bob",
                                                      .moves = {play},
                                                      .judged_score = -2,
                                                      .start = start,
                                                      .round = "3",
                                                      .remark = "a \"]\nb"}));
  ASSERT_EQ(file.games.size(), 1);
  const Record& record = file.games[0];
  EXPECT_EQ(record.start->FormatPosition(), "sGfwATDgc/ABMA");
  EXPECT_EQ(record.moves.back(), play);
  EXPECT_EQ(record.tally->points, -2);
  EXPECT_THAT(record.tags, testing::IsSupersetOf(
                               {Tag{"Round", "3"}, Tag{"Remark", "a '] b"}}));
}

// What a reader must find of one game.
struct Played {
  std::string rules;
  std::vector<std::string> positions;  // Each with its dice, before its play.
  int points = 0;

  bool operator==(const Played&) const = default;
};

Transcript PlayAtRandom(const Game& game, Random& random,
                        std::vector<Played>& games) {
  Transcript transcript = {"Ann", "Bob", {}};
  std::vector<Move> room(game.max_legal_moves());
  Played played = {game.name(), {}};
  for (const auto state = game.Start(); state->turn() != Turn::kOver;) {
    const std::span<Move> legal = state->LegalMoves(room);
    const Move move = legal[random.Below(std::ssize(legal))];
    if (state->turn() != Turn::kChance && move != kRollAgain)
      played.positions.push_back(*state->FormatInFull());
    state->Play(transcript.moves.emplace_back(move));
    if (const std::optional<Outcome> result = state->RoundResult()) {
      played.points = static_cast<int>(result->score);
      games.push_back(std::exchange(played, {game.name(), {}}));
    }
  }
  return transcript;
}

Played Replay(const Record& record) {
  Played played = {record.game->name(), {}, record.tally->points};
  const std::unique_ptr<State> state = record.start->Clone();
  for (const Move move : record.moves) {
    if (state->turn() != Turn::kChance)
      played.positions.push_back(*state->FormatInFull());
    state->Play(move);
  }
  return played;
}

void ExpectRandomGamesToReadBack(const std::vector<std::string>& names) {
  Random random(1);
  std::vector<Played> games;
  std::string text;
  for (int round = 0; round < 20; ++round) {
    for (const std::string& name : names) {
      const auto game = Must(MakeGame(name));
      text += game->FormatRecord(PlayAtRandom(*game, random, games));
    }
  }
  const MatchFile file = ReadText(text);
  EXPECT_THAT(file.errors, IsEmpty());
  ASSERT_EQ(file.games.size(), games.size());
  for (size_t i = 0; i < games.size(); ++i) {
    EXPECT_TRUE(Replay(file.games[i]) == games[i]) << "game " << i + 1;
    EXPECT_NE(file.games[i].tally->ending, "resign");
  }
}

TEST(MatWriter, RandomGamesAndMatchesReadBackFromOneFile) {
  ExpectRandomGamesToReadBack({"backgammon", "backgammon,rules=book,match=3",
                               "backgammon,match=5", "backgammon,rules=book"});
}

TEST(MatWriter, TheCubeAndItsRulesReadBack) {
  ExpectRandomGamesToReadBack({"backgammon,cube=yes,match=5",
                               "backgammon,cube=yes",
                               "backgammon,cube=yes,jacoby=yes"});
}

}  // namespace
}  // namespace spar::backgammon
