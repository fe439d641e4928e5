#include "evaluator/match/tournament.h"

#include <algorithm>
#include <vector>

#include "base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck.h"

namespace spar::evaluator {
namespace {

using ::testing::ElementsAre;

// Its games are like no others, and go as its id and `seed` say.
PairReport MadeUpPair(const PairId& id, uint64_t seed = 0) {
  PairReport pair = {id.number, {}, id.player, id.opponent};
  Random random(
      DeriveSeed(seed, (100 * id.number) + (10 * id.player) + id.opponent));
  for (GameReport& game : pair.games) {
    game.half_points = random.Below(3);
    game.fingerprint = random();
  }
  return pair;
}

std::vector<PairId> AllPairsOf(Tournament& tournament) {
  std::vector<PairId> ids;
  while (const std::optional<PairId> id = tournament.Next()) ids.push_back(*id);
  return ids;
}

constexpr MatchTest kQuickTest = {
    {.elo0 = -100, .elo1 = 100, .stop_when_lopsided = false}};

TEST(Tournament, EveryTwoPlayAPairBeforeAnyPlayTheNext) {
  Tournament all({.players = 3, .pairs = 2});
  EXPECT_THAT(AllPairsOf(all),
              ElementsAre(PairId{0, 1, 0}, PairId{0, 2, 0}, PairId{1, 2, 0},
                          PairId{0, 1, 1}, PairId{0, 2, 1}, PairId{1, 2, 1}));
  Tournament gauntlet({.players = 3, .gauntlet = true, .pairs = 1});
  EXPECT_THAT(AllPairsOf(gauntlet),
              ElementsAre(PairId{0, 1, 0}, PairId{0, 2, 0}));
}

TEST(Tournament, TheOrderInWhichPairsEndChangesNothing) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const auto counted = [seed](bool shuffle) {
      Tournament tournament({.players = 3, .pairs = 30, .test = kQuickTest});
      std::vector<PairId> ids = AllPairsOf(tournament);
      if (shuffle) std::ranges::shuffle(ids, Random(seed));
      std::vector<PairId> order;
      for (const PairId& id : ids) {
        for (const PairReport& pair : tournament.Add(MadeUpPair(id, seed)))
          order.push_back(pair.id());
      }
      RC_ASSERT(tournament.over());
      return order;
    };
    RC_ASSERT(counted(true) == counted(false));
  }));
}

TEST(Tournament, PairsAheadOfTheirTurnAreKeptButSwayNoTest) {
  for (const bool tested : {false, true}) {
    Tournament tournament(
        {.pairs = 9,
         .test = tested ? std::optional(kQuickTest) : std::nullopt});
    EXPECT_EQ(tournament.Add(MadeUpPair({.number = 0})).size(), 1);
    EXPECT_EQ(tournament.Add(MadeUpPair({.number = 2})).size(), 0);
    EXPECT_EQ(tournament.Flush().size(), 1);
    EXPECT_EQ(rating::Total(tournament.standings()[0].all.pairs),
              tested ? 1 : 2);
  }
}

TEST(Tournament, RestoredPairsAreNeitherPlayedNorRecordedAgain) {
  Tournament tournament({.pairs = 4});
  for (const int number : {0, 2, 2, 7})
    tournament.Restore(MadeUpPair({.number = number}));
  EXPECT_THAT(AllPairsOf(tournament),
              ElementsAre(PairId{.number = 1}, PairId{.number = 3}));
  EXPECT_EQ(tournament.Add(MadeUpPair({.number = 1})).size(), 1);
  EXPECT_EQ(rating::Total(tournament.standings()[0].all.pairs), 3);
}

TEST(Tournament, RepeatedPairsAreCountedButAreNoEvidence) {
  Tournament tournament({.pairs = 1000, .test = kQuickTest, .patience = 50});
  PairReport sweep = MadeUpPair({});
  sweep.games[0].half_points = sweep.games[1].half_points = 2;
  while (const std::optional<PairId> id = tournament.Next()) {
    sweep.number = id->number;
    // The second game of the second pair is new.
    if (id->number == 1) ++sweep.games[1].fingerprint;
    tournament.Add(sweep);
  }
  const Standing& standing = tournament.standings()[0];
  EXPECT_EQ(standing.all.wins(), 104);
  EXPECT_EQ(standing.repeats, 100);
  EXPECT_THAT(standing.evidence.pairs, ElementsAre(0, 0, 0, 0, 2));
  EXPECT_EQ(kQuickTest.Verdict(standing), rating::SprtVerdict::kUndecided);
  EXPECT_TRUE(standing.only_repeats);
  EXPECT_TRUE(standing.RepeatsMatter());
}

TEST(Tournament, APairWithAForfeitIsNeverARepeat) {
  for (const int leg : {0, 1}) {
    Tournament tournament({.pairs = 10});
    PairReport pair = MadeUpPair({});
    pair.games[leg].transcript.forfeited = true;
    for (; pair.number < 10; ++pair.number) tournament.Add(pair);
    EXPECT_EQ(rating::Total(tournament.standings()[0].evidence.pairs), 10);
    EXPECT_FALSE(tournament.standings()[0].RepeatsMatter());
  }
}

TEST(Standing, ATestOnPointsSeesGammonsAndATestOnWinsDoesNot) {
  Standing standing;
  PairReport pair;
  pair.games[0] = {.transcript = {},
                   .half_points = 2,
                   .forfeit_cause = "",
                   .points = 2,
                   .rounds = 1};
  pair.games[1] = {.transcript = {},
                   .half_points = 0,
                   .forfeit_cause = "",
                   .points = -1,
                   .rounds = 1};
  for (int i = 0; i < 100; ++i) standing.Add(pair, /*repeated=*/false);
  EXPECT_EQ(standing.leads[7], 100);
  MatchTest test = {{.elo0 = 0, .elo1 = 50}};
  EXPECT_EQ(test.Verdict(standing), rating::SprtVerdict::kFail);
  test.on = MatchTest::On::kPoints;
  EXPECT_EQ(test.Verdict(standing), rating::SprtVerdict::kPass);
}

}  // namespace
}  // namespace spar::evaluator
