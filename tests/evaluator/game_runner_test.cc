#include <memory>
#include <optional>
#include <vector>

#include "absl/time/clock.h"
#include "engine/players/baselines.h"
#include "gtest/gtest.h"
#include "tests/evaluator/match_fixture.h"

namespace spar::evaluator {
namespace {

// Gives every game to one side, and fails if it is asked too soon.
class PartialJudge : public engine::Adjudicator {
 public:
  explicit PartialJudge(float lead) : lead_(lead) {}

  absl::StatusOr<engine::Adjudication> Count(
      const State& state) const override {
    if (state.stopped() || state.turn() == Turn::kOver)
      return engine::Adjudication{lead_};
    return absl::InternalError("the game has not stopped");
  }

 private:
  float lead_;
};

constexpr const char* kAlwaysPasses =
    R"(sh -c 'while read -r line; do printf "= pass\n\n"; done')";

TEST_F(Match, AJudgeCountsAGameAtItsFirstTwoPasses) {
  for (const char* name : {"go5", "go5,scoring=territory"}) {
    go_ = Must(MakeGame(name));
    const auto passer = Gtp(kAlwaysPasses);
    // By the board it is White who wins, with the komi.
    const PartialJudge judge(2.5);
    const PairReport pair =
        Must(Play(*go_, *passer, *passer, 1, {.adjudicator = &judge})).at(0);
    EXPECT_EQ(pair.games[0].transcript.moves.size(), 4);
    EXPECT_EQ(pair.games[0].transcript.judged_score, 2.5);
    EXPECT_TRUE(pair.games[0].transcript.dead.has_value());
    EXPECT_EQ(pair.games[0].half_points, 2);
    EXPECT_EQ(pair.games[1].half_points, 0);
  }
}

TEST_F(Match, AGameWhoseDeadStonesAreDisputedGoesOnOnce) {
  const Opening opening = {.moves = {12, 6}};
  const PartialJudge judge(2.5);
  for (const char* name : {"go5", "go5,scoring=territory"}) {
    go_ = Must(MakeGame(name));
    const auto claimer = Gtp(
        R"(sh -c 'while read -r line; do case $line in
             final*) printf "= C3\n\n" ;; *) printf "= pass\n\n" ;; esac; done')");
    const Transcript game =
        Must(Play(*go_, *Gtp(kAlwaysPasses), *claimer, 1,
                  {.adjudicator = &judge, .openings = {&opening, 1}}))
            .at(0)
            .games[0]
            .transcript;
    EXPECT_EQ(game.moves.size(), 6) << name;
    EXPECT_EQ(game.judged_score, 2.5) << name;
  }
}

TEST_F(Match, ANetworkJudgesItsOwnGamesUnlessItIsToldNotTo) {
  const PartialJudge judge(99);
  const auto score = [&](bool players_judge) {
    return Must(Play(*go_, *Gtp(kAlwaysPasses), *Searcher(1), 1,
                     {.adjudicator = &judge, .players_judge = players_judge}))
        .at(0)
        .games[0]
        .transcript.judged_score.value();
  };
  EXPECT_NE(score(true), 99);
  EXPECT_EQ(score(false), 99);
}

TEST_F(Match, OurOwnPlayersPlayTheCleanUp) {
  go_ = Must(MakeGame("go5,scoring=territory"));
  const PartialJudge judge(99);
  const auto random = engine::NewRandomPlayer(*go_);
  const Transcript game =
      Must(Play(*go_, *Searcher(2), *random, 1, {.adjudicator = &judge}))
          .at(0)
          .games[0]
          .transcript;
  EXPECT_EQ(game.judged_score, std::nullopt);
  const std::unique_ptr<State> state = go_->Start();
  for (const Move move : game.moves) state->Play(move);
  EXPECT_EQ(state->turn(), Turn::kOver);
}

TEST_F(Match, PairsTakeTheOpeningsInTurn) {
  const std::vector<Opening> openings = {{"", {0, 1, 2}},
                                         {"black=C3 turn=W", {7}}};
  const Pairs pairs =
      Must(Play(*go_, *Searcher(4), *random_, 4, {.openings = openings}));
  for (const auto& [number, pair] : pairs) {
    const Opening& opening = openings[number % 2];
    for (const GameReport& game : pair.games) {
      EXPECT_EQ(game.transcript.start, opening.start);
      const auto state = Must(go_->ParsePosition(opening.start));
      for (size_t i = 0; const Move move : game.transcript.moves) {
        ASSERT_TRUE(state->IsLegal(move));
        ASSERT_TRUE(i >= opening.moves.size() || move == opening.moves[i]);
        ++i;
        state->Play(move);
      }
    }
  }
}

TEST_F(Match, AMoveThatOverrunsTheClockForfeits) {
  const auto dawdler = engine::NewInstantPlayer(
      "dawdler", [](const State&, Random&, const std::stop_token&) {
        absl::SleepFor(absl::Milliseconds(2));
        return Move{25};
      });
  const MatchOptions options = {.clock =
                                    engine::MatchClock{absl::Milliseconds(1)}};
  const GameReport game =
      Must(Play(*go_, *dawdler, *random_, 1, options)).at(0).games[0];
  EXPECT_EQ(game.transcript.moves.size(), 2);
  EXPECT_TRUE(game.transcript.forfeited);
  EXPECT_EQ(game.forfeit_reason, engine::ForfeitReason::kTime);
  EXPECT_EQ(game.half_points, 0);
}

TEST_F(Match, OpeningsThatTransposeBeginTheSameGame) {
  const auto passer = engine::NewInstantPlayer(
      "passer",
      [](const State&, Random&, const std::stop_token&) { return Move{25}; });
  const std::vector<Opening> openings = {
      {"", {6, 7, 8}}, {"", {8, 7, 6}}, {"", {7, 6, 8}}};
  Pairs pairs = Must(Play(*go_, *passer, *passer, 3, {.openings = openings}));
  EXPECT_EQ(pairs[0].games[0].fingerprint, pairs[1].games[0].fingerprint);
  EXPECT_NE(pairs[0].games[0].fingerprint, pairs[2].games[0].fingerprint);
}

TEST_F(Match, EarlyResignationsAreNotTheSameGame) {
  const auto quitter =
      Gtp(R"(sh -c 'while read -r line; do printf "= resign\n\n"; done')");
  const std::vector<Opening> openings = {{"", {6, 7}}};
  Pairs pairs = Must(Play(*go_, *quitter, *quitter, 2, {.openings = openings}));
  EXPECT_NE(pairs[0].games[0].fingerprint, pairs[1].games[0].fingerprint);
}

}  // namespace
}  // namespace spar::evaluator
