#include "rating/elo.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace spar {
namespace {

constexpr double kZ95 = 1.959964;

// Of the outcomes, scaled to run from 0 to 1.
struct Moments {
  double mean = 0.5;
  double variance = 0;
};

Moments MomentsOf(Counts counts) {
  const auto total = static_cast<double>(Total(counts));
  if (total == 0) return {};
  const auto average = [&](auto function) {
    double sum = 0;
    for (size_t i = 0; i < counts.size(); ++i) {
      sum += static_cast<double>(counts[i]) *
             function(static_cast<double>(i) /
                      static_cast<double>(counts.size() - 1));
    }
    return sum / total;
  };
  const double mean = average([](double x) { return x; });
  return {mean, average([&](double x) { return (x - mean) * (x - mean); })};
}

// The variance, which is never taken to be 0 on the word of a finite sample.
double PositiveVariance(Counts counts) {
  if (const double variance = MomentsOf(counts).variance; variance > 0)
    return variance;
  std::vector<int64_t> padded(counts.begin(), counts.end());
  ++padded.front();
  ++padded.back();
  return MomentsOf(padded).variance;
}

}  // namespace

int64_t Total(Counts counts) {
  return std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

int GamesPerOutcome(Counts counts) {
  return static_cast<int>(counts.size() / 2);
}

double ScoreOfElo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double EloOfScore(double score) {
  return 400 * std::log10(score / (1 - score));
}

EloEstimate EstimateElo(Counts counts) {
  const double total = std::max(1.0, static_cast<double>(Total(counts)));
  const double score = MomentsOf(counts).mean;
  const double variance = PositiveVariance(counts);
  const double error = std::sqrt(variance / total);

  const double half_game = 0.5 / ((total * GamesPerOutcome(counts)) + 1);
  const double kept = std::clamp(score, half_game, 1 - half_game);
  const double low = kept - (kZ95 * error);
  const double high = kept + (kZ95 * error);
  const double elo = EloOfScore(kept);
  // An interval that leaves the scale on one side is mirrored from the other.
  const auto reach = [&](double end) {
    return std::abs(
        EloOfScore(std::clamp(end, half_game / 2, 1 - (half_game / 2))) - elo);
  };
  const double elo_error = low > 0 && high < 1
                               ? (EloOfScore(high) - EloOfScore(low)) / 2
                               : std::max(reach(low), reach(high));

  const double scale =
      kNormalizedEloScale / std::sqrt(GamesPerOutcome(counts) * variance);
  return {
      .score = score,
      .elo = elo,
      .elo_error95 = elo_error,
      .normalized_elo = (score - 0.5) * scale,
      .normalized_elo_error95 = kZ95 * error * scale,
      .superiority = std::erfc((0.5 - score) / error / std::numbers::sqrt2) / 2,
  };
}

}  // namespace spar
