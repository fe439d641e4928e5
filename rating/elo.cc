#include "rating/elo.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rating/likelihood.h"

namespace spar {
namespace {

// The mean of a power of the scores' distances from `centre`.
double Moment(Counts counts, double centre, int power) {
  double sum = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    sum += static_cast<double>(counts[i]) *
           std::pow(ScoreOfBin(counts, i) - centre, power);
  }
  return sum / std::max(1.0, static_cast<double>(Total(counts)));
}

double LimitedElo(double score) {
  if (score <= 0 || score >= 1) return score <= 0 ? -kEloLimit : kEloLimit;
  return std::clamp(EloOfScore(score), -kEloLimit, kEloLimit);
}

// The differences that a likelihood-ratio test does not reject.
EloInterval LikelihoodInterval(Counts counts, const ScoreSample& sample) {
  const Likelihood likelihood(counts);
  const double least = -kZ95 * kZ95 * (1 + (1.5 / sample.size)) / 2;
  const auto end_towards = [&](double outside) {
    double inside = sample.mean;
    for (int round = 0; round < 30; ++round) {
      const double score = (inside + outside) / 2;
      (likelihood.OfScore(score) >= least ? inside : outside) = score;
    }
    return LimitedElo(inside);
  };
  return {.low = end_towards(ScoreOfBin(counts, 0)),
          .high = end_towards(ScoreOfBin(counts, counts.size() - 1))};
}

}  // namespace

double ScoreOfElo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double EloOfScore(double score) {
  return 400 * std::log10(score / (1 - score));
}

EloEstimate NormalEstimate(const ScoreSample& sample) {
  const double margin =
      sample.quantile * std::sqrt(sample.variance / sample.size);
  const double half_game = 0.5 / ((sample.size * sample.games_per_outcome) + 1);
  const double kept = std::clamp(sample.mean, half_game, 1 - half_game);
  const double low = kept - margin;
  const double high = kept + margin;
  const double elo = EloOfScore(kept);
  // An interval that leaves the scale on one side is mirrored from the other.
  const auto reach = [&](double end) {
    return std::abs(
        EloOfScore(std::clamp(end, half_game / 2, 1 - (half_game / 2))) - elo);
  };
  const double elo_error = low > 0 && high < 1
                               ? (EloOfScore(high) - EloOfScore(low)) / 2
                               : std::max(reach(low), reach(high));

  const double lead = sample.mean - 0.5;
  const double scale = kNormalizedEloScale /
                       std::sqrt(sample.games_per_outcome * sample.variance);
  // The standard deviation is an estimate too.
  const double wider =
      margin * std::sqrt(1 + (lead * lead / (2 * sample.variance)));
  return {
      .score = std::clamp(sample.mean, 0.0, 1.0),
      .elo = elo,
      .elo_error95 = elo_error,
      .elo_interval95 = {LimitedElo(low), LimitedElo(high)},
      .normalized_elo = lead * scale,
      .normalized_elo_error95 = margin * scale,
      .normalized_elo_interval95 = {(lead - wider) * scale,
                                    (lead + wider) * scale},
      .superiority = std::erfc(-kZ95 * lead / margin / std::numbers::sqrt2) / 2,
  };
}

EloEstimate EstimateElo(Counts counts) {
  const double size = std::max(1.0, static_cast<double>(Total(counts)));
  const double mean = 0.5 + Moment(counts, 0.5, 1);
  const ScoreSample sample = {
      .size = size,
      .games_per_outcome = GamesPerOutcome(counts),
      .mean = mean,
      .variance = std::max(Moment(counts, mean, 2), LeastVariance(size))};
  EloEstimate estimate = NormalEstimate(sample);
  estimate.elo_interval95 = LikelihoodInterval(counts, sample);
  return estimate;
}

}  // namespace spar
