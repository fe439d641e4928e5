#include "engine/session/game_session.h"

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

GameSession Begin(std::string_view game, const SessionOptions& options = {}) {
  return Must(GameSession::Begin({Must(MakeGame(game))}, options));
}

void Type(GameSession& session, std::string_view move) {
  Must(session.Play(Must(session.state().ParseMove(move))));
}

// Plays on against an opponent who always makes the first legal move.
void Advance(GameSession& session) {
  const Opponent opponent = [&](const State&, std::span<const Move>) {
    return session.LegalMoves().front();
  };
  while (Must(session.Step(opponent))) {
  }
}

TEST(GameSession, UndoTakesBackThePersonsMoveAndTheReply) {
  GameSession session = Begin("english");
  Type(session, "11-15");
  Advance(session);
  EXPECT_EQ(session.transcript().moves.size(), 2);
  EXPECT_TRUE(session.Undo());
  EXPECT_THAT(session.transcript().moves, IsEmpty());
  EXPECT_EQ(session.state().Diagram(), session.game()->Start()->Diagram());
  EXPECT_FALSE(session.Undo());
}

TEST(GameSession, UndoTakesBackAResignationAndNoMore) {
  GameSession session = Begin("go9");
  Type(session, "E5");
  session.Resign();
  EXPECT_EQ(session.result().value().winner, Turn::kSecond);
  EXPECT_THAT(session.FormatRecord(), HasSubstr("W+R"));
  EXPECT_TRUE(session.Undo());
  EXPECT_FALSE(session.over());
  EXPECT_EQ(session.transcript().moves.size(), 1);
}

TEST(GameSession, AnOpponentThatGivesNoMoveResigns) {
  GameSession session = Begin("go9", {.person = Turn::kSecond});
  EXPECT_FALSE(Must(session.Step([](const State&, std::span<const Move>) {
    return std::optional<Move>();
  })));
  session.Resign();
  EXPECT_EQ(session.result().value().winner, Turn::kSecond);
  EXPECT_TRUE(session.result().value().resigned);
}

TEST(GameSession, AReplayOfThePlaysGetsTheSameDice) {
  GameSession played = Begin("backgammon", {.seed = 3});
  for (Advance(played); !played.over(); Advance(played))
    Must(played.Play(played.LegalMoves().back()));

  GameSession replayed = Begin("backgammon", {.seed = 3});
  played.ForEachPlay([&](size_t /*index*/, const State&, Move move) {
    Must(replayed.Roll());
    Must(replayed.Add(move));
  });
  EXPECT_EQ(replayed.transcript().moves, played.transcript().moves);
}

TEST(GameSession, UndoForgetsThePointsOfAGameThatItReopens) {
  GameSession session = Begin("backgammon,match=7");
  Advance(session);
  const auto& moves = session.transcript().moves;
  std::optional<size_t> ending;
  while (!ending) {
    size_t index = moves.size();
    Must(session.Play(session.LegalMoves().back()));
    for (Advance(session); index < moves.size(); ++index) {
      if (session.PointsInMatch(index)) ending = index;
    }
  }
  EXPECT_TRUE(session.Undo());
  EXPECT_EQ(session.PointsInMatch(*ending), std::nullopt);
}

TEST(GameSession, TwoPassesWaitForACount) {
  GameSession session = Begin("go5,scoring=territory,komi=6.5");
  Type(session, "pass");
  Type(session, "pass");
  EXPECT_TRUE(session.over());
  EXPECT_FALSE(session.result().has_value());
  Must(session.Count(std::make_shared<search::FakeNetwork>()));
  EXPECT_EQ(session.result().value().winner, Turn::kSecond);
  EXPECT_EQ(session.result().value().margin, 6.5);
}

TEST(GameSession, RefusesAnIllegalMove) {
  GameSession session = Begin("go9");
  Type(session, "E5");
  EXPECT_EQ(ErrorOf(session.Play(session.transcript().moves[0])),
            "move 2 is illegal");
}

}  // namespace
}  // namespace spar::engine
