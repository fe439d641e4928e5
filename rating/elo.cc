#include "rating/elo.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "rating/likelihood.h"

namespace spar::rating {
namespace {

// Below this many games or pairs, superiority comes from the exact likelihood.
constexpr double kFewOutcomes = 100;
// Sums do not show the tails, so they are taken to be heavy. The normal
// distribution has 3.
constexpr double kUnseenKurtosis = 9;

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

EloInterval Including(double elo, const EloInterval& interval) {
  return {std::min(interval.low, elo), std::max(interval.high, elo)};
}

// How many standard errors a true score would lie from the observed one, by a
// likelihood-ratio test. The divisor is Bartlett's correction for few results,
// with a constant chosen by simulation.
double Distance(const Likelihood& likelihood, const ScoreSample& sample,
                double score) {
  const double ratio = std::max(0.0, -2 * likelihood.OfScore(score));
  return std::sqrt(ratio / (1 + (2 / sample.size)));
}

// The differences that this test does not reject.
EloInterval LikelihoodInterval(Counts counts, const ScoreSample& sample) {
  const Likelihood likelihood(counts);
  const double most = kZ95 * sample.widening;
  const auto end_towards = [&](double outside) {
    double inside = sample.mean;
    for (int round = 0; round < 30; ++round) {
      const double score = (inside + outside) / 2;
      (Distance(likelihood, sample, score) <= most ? inside : outside) = score;
    }
    return LimitedElo(inside);
  };
  return {.low = end_towards(ScoreOfBin(counts, 0)),
          .high = end_towards(ScoreOfBin(counts, counts.size() - 1))};
}

// By the delta method, as the standard deviation is an estimate too.
EloInterval NormalizedInterval(const ScoreSample& sample, double skewness,
                               double kurtosis) {
  const double t = (sample.mean - 0.5) / std::sqrt(sample.variance);
  const double variance = 1 - (skewness * t) + ((kurtosis - 1) * t * t / 4);
  const double margin =
      sample.widening * sample.quantile * std::sqrt(variance / sample.size);
  const double scale =
      kNormalizedEloScale / std::sqrt(sample.games_per_outcome);
  return {(t - margin) * scale, (t + margin) * scale};
}

// The same, with the shape that the counts would have after one more win and
// one more loss, as a few results tend to miss the tails.
EloInterval NormalizedInterval(Counts counts, ScoreSample sample) {
  std::vector<int64_t> padded(counts.begin(), counts.end());
  ++padded[(padded.size() / 2) - sample.games_per_outcome];
  ++padded[(padded.size() / 2) + sample.games_per_outcome];
  const double mean = 0.5 + Moment(padded, 0.5, 1);
  const double deviation = std::sqrt(Moment(padded, mean, 2));
  const auto standard = [&](int power) {
    return Moment(padded, mean, power) / std::pow(deviation, power);
  };
  sample.quantile *= 1 + (2 / sample.size);
  return NormalizedInterval(sample, standard(3), standard(4));
}

// Brings a normalised interval to the same side of 0 as that of Elo, which the
// delta method does not do near a sweep. A lead in score is worth at least what
// it would be if every outcome were the best or the worst.
EloInterval Reconciled(EloInterval normalized, const EloInterval& elo,
                       Counts counts) {
  const double reach = ScoreOfBin(counts, counts.size() - 1) - 0.5;
  const auto least_worth = [&](double end) {
    const double lead = ScoreOfElo(end) - 0.5;
    const double variance = (reach * reach) - (lead * lead);
    return kNormalizedEloScale * lead /
           std::sqrt(GamesPerOutcome(counts) * variance);
  };
  normalized.low = elo.low > 0 ? std::max(normalized.low, least_worth(elo.low))
                               : std::min(normalized.low, 0.0);
  normalized.high = elo.high < 0
                        ? std::min(normalized.high, least_worth(elo.high))
                        : std::max(normalized.high, 0.0);
  return normalized;
}

// Results that are all the same set no limit to a lead in standard deviations.
EloInterval OpenedIfUniform(EloInterval normalized, Counts counts,
                            double mean) {
  if (std::ranges::max(counts) < Total(counts)) return normalized;
  if (mean > 0.5) normalized.high = std::max(normalized.high, kEloLimit);
  if (mean < 0.5) normalized.low = std::min(normalized.low, -kEloLimit);
  return normalized;
}

EloEstimate WithErrors(EloEstimate estimate) {
  const auto error = [](const EloInterval& interval, double standard_error) {
    return std::max((interval.high - interval.low) / 2, kZ95 * standard_error);
  };
  estimate.elo_error95 =
      error(estimate.elo_interval95, estimate.elo_standard_error);
  estimate.normalized_elo_error95 =
      error(estimate.normalized_elo_interval95,
            estimate.normalized_elo_standard_error);
  return estimate;
}

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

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
  const double wide = sample.widening * margin;
  return WithErrors({
      .score = std::clamp(sample.mean, 0.0, 1.0),
      .elo = elo,
      .elo_standard_error = elo_error / kZ95,
      .elo_interval95 =
          Including(elo, {LimitedElo(kept - wide), LimitedElo(kept + wide)}),
      .normalized_elo = lead * scale,
      .normalized_elo_standard_error = margin * scale / kZ95,
      .normalized_elo_interval95 =
          NormalizedInterval(sample, 0, kUnseenKurtosis),
      .superiority = NormalCdf(kZ95 * lead / margin),
  });
}

EloEstimate EstimateElo(Counts counts, Stopping stopping) {
  const double size = std::max(1.0, static_cast<double>(Total(counts)));
  const double mean = 0.5 + Moment(counts, 0.5, 1);
  const ScoreSample sample = {
      .size = size,
      .games_per_outcome = GamesPerOutcome(counts),
      .mean = mean,
      .variance = std::max(Moment(counts, mean, 2), LeastVariance(size)),
      .widening = WideningFor(stopping)};
  EloEstimate estimate = NormalEstimate(sample);
  estimate.elo_interval95 =
      Including(estimate.elo, LikelihoodInterval(counts, sample));
  estimate.normalized_elo_interval95 =
      OpenedIfUniform(Reconciled(NormalizedInterval(counts, sample),
                                 estimate.elo_interval95, counts),
                      counts, mean);
  if (size < kFewOutcomes) {
    const int sign = (mean > 0.5) - (mean < 0.5);
    estimate.superiority =
        NormalCdf(sign * Distance(Likelihood(counts), sample, 0.5));
  }
  return WithErrors(estimate);
}

}  // namespace spar::rating
