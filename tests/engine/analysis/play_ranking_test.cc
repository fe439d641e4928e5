#include "engine/analysis/analysis.h"
#include "engine/analysis/review.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "search/expectimax.h"
#include "tests/engine/gammon_network.h"
#include "tests/games/backgammon/match_files.h"

namespace spar::engine {
namespace {

Analyst AnalystFor(std::string_view game, int ply) {
  return {Must(MakeGame(game)), GammonNetwork(), {.ply = ply}};
}

Analysis RankedPlays(const Analyst& analyst, const std::string& position) {
  return Must(
      Analyse(analyst, *Must(analyst.game->ParsePosition(position)), position));
}

const std::string kToHit = std::string(kChanceToHit) + ":31";

TEST(PlayRanking, ValuesAreEquitiesAndPlaysLeadToIds) {
  const Analysis analysis = RankedPlays(AnalystFor("backgammon", 0), kToHit);
  EXPECT_NEAR(analysis.value, 0.35, 1e-4);
  const auto hit =
      std::ranges::find(analysis.moves, "13/9*", &AnalysedMove::name);
  ASSERT_NE(hit, analysis.moves.end());
  EXPECT_EQ(hit->after, "4HPhESDgc/AAUQ");
  EXPECT_NEAR(hit->value, 0.35, 1e-4);
  EXPECT_NEAR(analysis.moves.back().value, 0, 1e-4);
}

TEST(PlayRanking, GammonsAreWorthNothingInAOnePointMatch) {
  const Analysis analysis =
      RankedPlays(AnalystFor("backgammon,match=1", 0), kToHit);
  EXPECT_NEAR(analysis.moves.front().merit(), 0, 1e-4);
  EXPECT_NEAR(analysis.moves.back().merit(), -0.1, 1e-4);
  EXPECT_NEAR(analysis.moves.back().value, 0.35, 1e-4);
}

TEST(PlayRanking, ThePlayMadeIsSearchedAsDeepAsTheBest) {
  const Analyst analyst = AnalystFor("backgammon", 1);
  const auto state = Must(analyst.game->ParsePosition(kToHit));
  const RankedMove worst = Must(RankMoves(analyst, *state)).moves.back();
  ASSERT_EQ(worst.ply, 0);
  const Ranking ranking = Must(RankMoves(analyst, *state, worst.move));
  const auto played =
      std::ranges::find(ranking.moves, worst.move, &RankedMove::move);
  EXPECT_EQ(played->ply, 1);
  search::Expectimax search(analyst.game, *analyst.network);
  EXPECT_EQ(
      played->value,
      analyst.game->Value(Must(search.Judge(*state, worst.move, 1)).outcome));
  EXPECT_GE(ranking.value, played->value);
}

// A last man on the 6-point comes off with 27 throws of 36, and the other
// side's with any.
TEST(PlayRanking, APositionWithNoDiceHasTheMeanOverTheRolls) {
  const Analysis analysis =
      RankedPlays(AnalystFor("backgammon", 1), "AQAAgAAAAAAAAA");
  EXPECT_NEAR(analysis.value, (27.0 - 9) / 36, 1e-5);
  EXPECT_TRUE(analysis.moves.empty());
  EXPECT_FALSE(analysis.finished);
}

TEST(PlayRanking, TheLastPlayOfAGameInAMatchLeadsToItsOwnEnd) {
  EXPECT_EQ(
      RankedPlays(AnalystFor("backgammon,match=5", 0), "AQAAgAAAAAAAAA:66")
          .moves.at(0)
          .after,
      "AAAAAgAAAAAAAA");
}

TEST(PlayRanking, AReviewGradesTheSecondPlayersMissedHitByEquity) {
  const backgammon::MatchFile file = backgammon::ReadText(
      "0 point match\nGame 1\nA : 0  B : 0\n1) 62: 24/16   31: 8/5 6/5\n");
  const Review review =
      Must(ReviewGame(AnalystFor("backgammon", 0), file.games.at(0), 1));
  ASSERT_EQ(review.moves.size(), 2);
  EXPECT_EQ(review.moves[0].fault(), nullptr);
  EXPECT_NEAR(review.moves[1].loss(), 0.35, 1e-4);
  EXPECT_EQ(review.moves[1].fault()->name, "blunder");
}

}  // namespace
}  // namespace spar::engine
