#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "rating/elo.h"
#include "rating/points.h"
#include "tests/rating/simulation.h"

namespace spar::rating {
namespace {

constexpr int kMatches = 1000;

bool Holds(const EloInterval& interval, double truth) {
  return interval.low <= truth && truth <= interval.high;
}

// A few pairs have too few possible results for any interval to hit 95%.
RateRange CoverageOf(int pairs) {
  return pairs < 100 ? RateRange{0.94, 1} : RateRange{0.945, 0.955};
}

std::string Label(std::string_view game, double elo, int pairs) {
  return absl::StrCat(game, ", ", elo, " Elo, ", pairs, " pairs");
}

// These two check `covers(estimate, true Elo, true normalised Elo)`.
void ExpectOnCounts(double elo, int pairs, RateRange range, auto covers) {
  for (const ModelGame& game : {kDecisiveGame, kDrawishGame, kGammonGame}) {
    const ModelMatch match(game, elo);
    const double normalized = match.normalized_elo();
    ExpectRate(Label(game.name, elo, pairs), range, kMatches,
               [&](Random& random) {
                 return covers(EstimateElo(match.Play(pairs, random)), elo,
                               normalized);
               });
  }
}

void ExpectOnSums(double elo, int pairs, RateRange range, auto covers) {
  const double normalized = kNormalizedEloScale * ((2 * ScoreOfElo(elo)) - 1) /
                            (std::sqrt(2) * kSpreadLessLuck);
  ExpectRate(Label("less luck", elo, pairs), range, kMatches,
             [&](Random& random) {
               return covers(EstimateElo(PlayLessLuck(elo, pairs, random)), elo,
                             normalized);
             });
}

void ExpectCoverage(double elo, int pairs, RateRange range, auto covers) {
  ExpectOnCounts(elo, pairs, range, covers);
  ExpectOnSums(elo, pairs, range, covers);
}

TEST(SimulatedIntervals, HoldTheTrueElo) {
  const auto covers = [](const EloEstimate& found, double elo, double) {
    return Holds(found.elo_interval95, elo);
  };
  for (const double elo : {20, 250}) {
    for (const int pairs : {10, 30, 200}) {
      ExpectCoverage(elo, pairs, CoverageOf(pairs), covers);
    }
  }
}

TEST(SimulatedIntervals, HoldTheTrueNormalizedElo) {
  const auto covers = [](const EloEstimate& found, double, double elo) {
    return Holds(found.normalized_elo_interval95, elo);
  };
  for (const int pairs : {10, 30, 200}) {
    ExpectCoverage(20, pairs, CoverageOf(pairs), covers);
  }
  for (const int pairs : {10, 30, 200})
    ExpectCoverage(250, pairs, {0.94, 0.995}, covers);
}

TEST(SimulatedIntervals, ErrorBarsHoldTheTrueElo) {
  const auto covers = [](const EloEstimate& found, double elo, double) {
    return std::abs(found.elo - elo) <= found.elo_error95;
  };
  ExpectCoverage(20, 10, CoverageOf(10), covers);
  ExpectCoverage(20, 200, CoverageOf(200), covers);
  ExpectCoverage(250, 10, CoverageOf(10), covers);
  ExpectCoverage(250, 200, {0.945, 0.96}, covers);
}

TEST(SimulatedIntervals, ErrorBarsHoldTheTrueNormalizedElo) {
  const auto covers = [](const EloEstimate& found, double, double elo) {
    return std::abs(found.normalized_elo - elo) <= found.normalized_elo_error95;
  };
  for (const double elo : {20, 250}) {
    ExpectCoverage(elo, 10, CoverageOf(10), covers);
    ExpectCoverage(elo, 200, {0.94, 0.995}, covers);
  }
}

// The truth is at a bound of the test or between the two, where luck decides.
TEST(SimulatedIntervals, HoldTheTrueEloWhereASequentialTestStopped) {
  constexpr Stopping kStopping = Stopping::kBySequentialTest;
  constexpr RateRange kRange = {0.94, 0.995};
  const Sprt test = {.elo0 = 0, .elo1 = 50, .stop_when_lopsided = false};
  for (const double elo : {0.0, 12.5}) {
    for (const ModelGame& game : {kDecisiveGame, kDrawishGame, kGammonGame}) {
      const ModelMatch match(game, elo);
      ExpectRate(absl::StrCat(game.name, ", ", elo, " Elo, stopped"), kRange,
                 kMatches, [&](Random& random) {
                   std::vector<int64_t> counts = match.NoPairs();
                   while (Judge(test, counts) == SprtVerdict::kUndecided)
                     match.PlayPair(counts, random);
                   return Holds(EstimateElo(counts, kStopping).elo_interval95,
                                elo);
                 });
    }
    ExpectRate(absl::StrCat("less luck, ", elo, " Elo, stopped"), kRange,
               kMatches, [&](Random& random) {
                 PointSums points;
                 while (Judge(test, points) == SprtVerdict::kUndecided)
                   points.Add(PointsLessLuck(elo, random));
                 return std::abs(points.mean() - ((2 * ScoreOfElo(elo)) - 1)) <=
                        points.error95(kStopping);
               });
  }
}

TEST(SimulatedIntervals, HoldTheTruePoints) {
  constexpr double kElo = 20;
  const ModelMatch match(kGammonGame, kElo);
  const auto covers = [](const PointSums& points) {
    return std::abs(points.mean() - ((2 * ScoreOfElo(kElo)) - 1)) <=
           points.error95();
  };
  for (const int pairs : {10, 30, 200}) {
    ExpectRate(Label("gammons", kElo, pairs), {0.945, 0.96}, kMatches,
               [&](Random& random) {
                 return covers(PointsOf(match.Play(pairs, random)));
               });
    ExpectRate(Label("less luck", kElo, pairs), {0.945, 0.96}, kMatches,
               [&](Random& random) {
                 return covers(PlayLessLuck(kElo, pairs, random));
               });
  }
}

// Between equals it should be above 95% one time in twenty.
TEST(SimulatedIntervals, SuperiorityMisleadsAsOftenAsItSays) {
  const auto misleads = [](const EloEstimate& found, double, double) {
    return found.superiority > 0.95;
  };
  ExpectCoverage(0, 10, {0.01, 0.055}, misleads);
  ExpectCoverage(0, 200, {0.045, 0.06}, misleads);
}

}  // namespace
}  // namespace spar::rating
