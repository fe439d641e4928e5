#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "rating/points.h"
#include "rating/sprt.h"
#include "tests/rating/simulation.h"

namespace spar::rating {
namespace {

// Expects each error rate to be within `shares` of the stated one. `player_of`
// turns a strength into a function that tests such a player to its verdict.
void ExpectErrorRates(std::string_view game, const Sprt& test, RateRange shares,
                      auto player_of) {
  const auto expect = [&](double elo, SprtVerdict wrong, double rate) {
    const auto verdict = player_of(elo);
    ExpectRate(absl::StrCat(game, ", ", EloModelName(test.model), " ",
                            test.elo0, " to ", test.elo1,
                            test.stop_when_lopsided ? " or lopsided" : "", ": ",
                            VerdictName(wrong), " at ", elo, ", stated ", rate),
               {shares.least * rate, shares.most * rate}, 1000,
               [&](Random& random) { return verdict(random) == wrong; });
  };
  expect(test.elo0, SprtVerdict::kPass, test.alpha);
  expect(test.elo1, SprtVerdict::kFail, test.beta);
}

void ExpectErrorRatesOnPairs(const ModelGame& game, const Sprt& test,
                             RateRange shares) {
  ExpectErrorRates(game.name, test, shares, [&](double elo) {
    return [&, match = ModelMatch(game, elo, test.model)](Random& random) {
      std::vector<int64_t> counts = match.NoPairs();
      SprtVerdict verdict = SprtVerdict::kUndecided;
      for (; verdict == SprtVerdict::kUndecided; verdict = Judge(test, counts))
        match.PlayPair(counts, random);
      return verdict;
    };
  });
}

void ExpectErrorRatesOnPoints(const Sprt& test, RateRange shares) {
  ExpectErrorRates("less luck", test, shares, [&](double elo) {
    if (test.model == EloModel::kNormalized) {
      elo = EloOfScore(ScoreOfPoints(elo * std::sqrt(2) * kSpreadLessLuck /
                                     kNormalizedEloScale));
    }
    return [&, elo](Random& random) {
      PointSums points;
      while (Judge(test, points) == SprtVerdict::kUndecided)
        points.Add(PointsLessLuck(elo, random));
      return Judge(test, points);
    };
  });
}

Sprt PlainTest(double elo0, double elo1, EloModel model = EloModel::kLogistic) {
  return {
      .elo0 = elo0, .elo1 = elo1, .model = model, .stop_when_lopsided = false};
}

// A test overshoots its bound with its last pair, and so errs a little less.
constexpr RateRange kAsStated = {0.75, 1.05};

TEST(SimulatedSprt, ErrsAsStatedOnLogisticElo) {
  ExpectErrorRatesOnPairs(kDecisiveGame, PlainTest(0, 50), kAsStated);
  ExpectErrorRatesOnPairs(kDrawishGame, PlainTest(0, 30), kAsStated);
  ExpectErrorRatesOnPairs(kGammonGame, PlainTest(0, 60), kAsStated);
}

TEST(SimulatedSprt, ErrsAsStatedOnNormalizedElo) {
  const Sprt test = PlainTest(0, 70, EloModel::kNormalized);
  ExpectErrorRatesOnPairs(kDrawishGame, test, kAsStated);
  ExpectErrorRatesOnPairs(kGammonGame, test, kAsStated);
}

TEST(SimulatedSprt, ErrsAsStatedOnBayesElo) {
  ExpectErrorRatesOnPairs({.name = "even openings", .draw_elo = 200},
                          PlainTest(0, 50, EloModel::kBayesian), kAsStated);
}

TEST(SimulatedSprt, ErrsAtTheChosenRates) {
  Sprt test = PlainTest(-15, 15);
  test.alpha = 0.02;
  test.beta = 0.2;
  ExpectErrorRatesOnPairs(kDrawishGame, test, kAsStated);
}

TEST(SimulatedSprt, ErrsNoMoreThanStatedWhenItEndsInAFewPairs) {
  for (const ModelGame& game : {kDecisiveGame, kDrawishGame, kGammonGame}) {
    ExpectErrorRatesOnPairs(game, PlainTest(0, 200), {0, 1});
  }
  ExpectErrorRatesOnPairs(kDrawishGame,
                          PlainTest(0, 200, EloModel::kNormalized), {0, 1});
}

TEST(SimulatedSprt, StoppingWhenLopsidedAddsAtMostAFifth) {
  ExpectErrorRatesOnPairs(kDrawishGame, {}, {kAsStated.least, 1.2});
}

TEST(SimulatedSprt, ErrsAsStatedOnSumsOfRawPoints) {
  const Sprt test = PlainTest(0, 60);
  ExpectErrorRates("gammons as sums", test, {0.75, 1.2}, [&](double elo) {
    return [&, match = ModelMatch(kGammonGame, elo)](Random& random) {
      std::vector<int64_t> counts = match.NoPairs();
      while (Judge(test, PointsOf(counts)) == SprtVerdict::kUndecided)
        match.PlayPair(counts, random);
      return Judge(test, PointsOf(counts));
    };
  });
}

TEST(SimulatedSprt, ErrsAsStatedOnPointsLessLuck) {
  ExpectErrorRatesOnPoints(PlainTest(-15, 5), kAsStated);
  ExpectErrorRatesOnPoints(PlainTest(0, 70, EloModel::kNormalized), kAsStated);
  ExpectErrorRatesOnPoints(PlainTest(0, 50), {0, 1.05});
}

}  // namespace
}  // namespace spar::rating
