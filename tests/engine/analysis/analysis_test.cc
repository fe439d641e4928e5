#include "engine/analysis/analysis.h"

#include <cmath>

#include "engine/analysis/review.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/draughts/pdn_records.h"
#include "tests/games/go/go_records.h"
#include "tests/search/fake_network.h"

namespace spar::engine {
namespace {

using ::testing::IsEmpty;

// Its network has no opinions, so all that it knows comes from search.
Analyst Blind(std::string_view game, int visits) {
  return {Must(MakeGame(game)),
          std::make_shared<search::FakeNetwork>(),
          {.visits = visits}};
}

Analysis AnalysisOf(const Analyst& analyst, std::string_view position) {
  return Must(
      Analyse(analyst, *Must(analyst.game->ParsePosition(position)), position));
}

TEST(Analysis, ValuesAreForTheSideToMove) {
  // Both moves leave the last man only a step into a capture.
  const Analysis black = AnalysisOf(Blind("english", 400), "B:W13:BK1");
  EXPECT_EQ(black.moves.front().value, 1);
  EXPECT_EQ(black.value, 1);
  const Analysis white = AnalysisOf(Blind("english", 400), "W:WK32:B20");
  EXPECT_EQ(white.moves.front().value, 1);
  EXPECT_EQ(white.value, 1);
}

TEST(Analysis, AMoveThatIsProvenToLoseComesLast) {
  const Analysis analysis = AnalysisOf(Blind("english", 20), "B:W17:B9");
  ASSERT_EQ(analysis.moves.size(), 2);
  EXPECT_EQ(analysis.moves[1].name, "9-14");
  EXPECT_EQ(analysis.moves[1].value, -1);
  EXPECT_EQ(analysis.moves[1].after, "W:W17:B14");
}

TEST(Analysis, AForcedMoveIsSearched) {
  const Analysis analysis = AnalysisOf(Blind("english", 100), "B:W16,32:B12");
  ASSERT_EQ(analysis.moves.size(), 1);
  EXPECT_EQ(analysis.moves[0].name, "12x19");
  EXPECT_EQ(analysis.moves[0].prior, 1);
  EXPECT_GT(analysis.moves[0].visits, 1);
}

TEST(Analysis, TheBareNetworkGivesItsOwnPriorsAndAValueForEveryMove) {
  Analyst analyst = Blind("go3", 1);
  analyst.network = std::make_shared<search::FakeNetwork>(
      [](const net::Inputs&, const net::Outputs& outputs) {
        outputs.policy[4] = std::log(9.0F);    // The centre: 9 of 18.
        outputs.outcomes[0] = std::log(3.0F);  // Whoever is to move leads.
      });
  const Analysis analysis = AnalysisOf(analyst, "");
  ASSERT_EQ(analysis.moves.size(), 10);
  EXPECT_EQ(analysis.moves[0].name, "B2");
  EXPECT_NEAR(analysis.moves[0].prior, 0.5, 1e-5);
  EXPECT_GT(analysis.value, 0.3);
  for (const AnalysedMove& move : analysis.moves) {
    EXPECT_EQ(move.after, move.name);
    if (move.name == "pass") continue;  // It loses at once, to the komi.
    EXPECT_NEAR(move.value, -analysis.value, 1e-5);
  }
}

TEST(Analysis, AFinishedPositionHasItsResultForTheSideToMove) {
  const Analysis lost = AnalysisOf(Blind("international", 9), "B:W50:B");
  EXPECT_THAT(lost.moves, IsEmpty());
  EXPECT_EQ(lost.value, -1);
  EXPECT_EQ(AnalysisOf(Blind("losing", 9), "W:W:B1").value, 1);
  const Analyst go = Blind("go5", 9);
  EXPECT_EQ(AnalysisOf(go, "pass pass").value, -1);
  EXPECT_EQ(AnalysisOf(go, "C3 pass pass").value, -1);
  EXPECT_EQ(AnalysisOf(go, "turn=W pass pass").value, 1);
}

TEST(Review, MarksTheMoveThatThrowsTheGameAway) {
  const Record record =
      draughts::ReadFirst(R"([FEN "B:W17:B9"] 1. 9-14 17x10 0-1)");
  const Review review = Must(ReviewGame(Blind("english", 20), record, 1));
  ASSERT_EQ(review.moves.size(), 2);
  EXPECT_EQ(review.moves[0].played().value, -1);
  EXPECT_EQ(review.moves[0].best().name, "9-13");
  EXPECT_EQ(review.moves[1].mover, Turn::kSecond);
  EXPECT_EQ(review.moves[1].loss(), 0);
  EXPECT_EQ(review.end->value, -1);

  const std::vector<Annotation> notes = Annotate(record, review);
  EXPECT_EQ(notes[0].mark, "??");
  EXPECT_EQ(notes[0].better, review.moves[0].best().move);
  EXPECT_EQ(notes[1].mark, "");
}

TEST(Analysis, TheLeadIsForTheSideToMove) {
  const Analyst go = Blind("go5", 50);
  EXPECT_EQ(AnalysisOf(go, "C3 pass pass").lead, -(25 - 7));
  const Analysis black = AnalysisOf(go, "C3 pass");
  EXPECT_EQ(black.moves.front().name, "pass");
  EXPECT_EQ(black.lead, 25 - 7);
  EXPECT_EQ(AnalysisOf(Blind("english", 9), "B:W17:B9").lead, std::nullopt);
}

TEST(Review, PassingWithDeadStonesOnTheBoardIsNoMistake) {
  // By the count of area, the dead stone on A5 would win the game for White.
  const Record record =
      go::FirstGame("(;SZ[5]KM[0.5]AB[ca:ce]AW[da:de];W[aa];W[];B[])");
  const Review review = Must(ReviewGame(
      {record.game, std::make_shared<search::FakeNetwork>(), {.visits = 8}, 3},
      record, 1));
  ASSERT_EQ(review.moves.size(), 3);
  EXPECT_EQ(review.moves[2].ply, 3);
  EXPECT_EQ(review.moves[2].played().name, "pass");
  EXPECT_LE(review.moves[2].analysis.moves.size(), 3 + 1);
  EXPECT_THAT(LargestMistakes(review), IsEmpty());
  EXPECT_FALSE(review.end->finished);
}

TEST(Review, TheLargestMistakesWeighPointsAsWellAsTheWinRate) {
  Review review;
  for (const auto& [value, lead] : {std::pair{0.0F, -1.0F},
                                    {0.0F, -3.0F},
                                    {-0.5F, 0.0F},
                                    {-0.2F, -20.0F}}) {
    ReviewedMove& move = review.moves.emplace_back();
    move.ply = static_cast<int>(review.moves.size());
    move.analysis.moves = {{{{.lead = 0}}, "A1", ""},
                           {{{.value = value, .lead = lead}}, "B2", ""}};
    move.rank = 1;
  }
  EXPECT_THAT(LargestMistakes(review),
              testing::ElementsAre(&review.moves[3], &review.moves[2],
                                   &review.moves[1]));
}

TEST(Review, GoesOnPastAnUnclaimedDrawAndIsTheSameOnAnyThreads) {
  std::string pdn = R"([FEN "B:WK32:BK1"])";
  for (int i = 0; i < 3; ++i) pdn += " 1-5 32-28 5-1 28-32";
  const Record record = draughts::ReadFirst(pdn);
  const auto visits = [&](int threads) {
    const Review review =
        Must(ReviewGame(Blind("english", 30), record, threads));
    std::vector<int> counts;
    counts.reserve(review.moves.size());
    for (const ReviewedMove& move : review.moves)
      counts.push_back(move.played().visits);
    return counts;
  };
  EXPECT_EQ(visits(1).size(), 12);
  EXPECT_EQ(visits(1), visits(3));
}

}  // namespace
}  // namespace spar::engine
