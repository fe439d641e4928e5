#include "rating/points.h"

#include <algorithm>
#include <cmath>

namespace spar::rating {
namespace {

constexpr double kMostPoints = 3;
constexpr int64_t kLeastPairsToTest = 8;

}  // namespace

double StudentQuantile975(int64_t degrees) {
  if (degrees <= 2) return degrees == 1 ? 12.706 : 4.303;
  const double x = 1 / static_cast<double>(degrees);
  return 1.96 + (x * (2.372 + (x * (2.823 + (x * 2.556)))));
}

double PointSums::mean() const {
  return pairs == 0 ? 0 : sum / static_cast<double>(pairs);
}

double PointSums::variance() const {
  if (pairs < 2) return 0;
  return std::max(sum_of_squares - (sum * mean()), 0.0) /
         static_cast<double>(pairs - 1);
}

double PointSums::error95(Stopping stopping) const {
  if (pairs < 2) return kMostPoints;
  return WideningFor(stopping) * StudentQuantile975(pairs - 1) *
         std::sqrt(variance() / static_cast<double>(pairs));
}

PointSums PointsOf(Counts counts) {
  PointSums sums;
  for (size_t i = 0; i < counts.size(); ++i) {
    const auto count = static_cast<double>(counts[i]);
    sums += PointSums{counts[i], count, count}.Scaled(PointsOfBin(counts, i));
  }
  return sums;
}

EloEstimate EstimateElo(const PointSums& points, Stopping stopping) {
  const double size = std::max(1.0, static_cast<double>(points.pairs));
  const double variance = points.variance() / 4;  // Of the score.
  return NormalEstimate(
      {.size = size,
       .mean = ScoreOfPoints(points.mean()),
       .variance = variance > 1e-12 ? variance : LeastVariance(size),
       .quantile = StudentQuantile975(std::max<int64_t>(points.pairs - 1, 1)),
       .widening = WideningFor(stopping)});
}

double LogLikelihoodRatio(const Sprt& test, const PointSums& points) {
  if (points.pairs < kLeastPairsToTest) return 0;
  // Student's interval allows for a variance that is itself an estimate.
  const double error = std::max(points.error95() / kZ95, 1e-9);
  const double spread =
      error * std::sqrt(2 * static_cast<double>(points.pairs));
  const auto points_of = [&](double elo) {
    return test.model == EloModel::kNormalized
               ? spread * elo / kNormalizedEloScale
               : (2 * ScoreOfElo(elo)) - 1;
  };
  const double low = points_of(test.elo0);
  const double high = points_of(test.elo1);
  return (high - low) * (points.mean() - ((low + high) / 2)) / (error * error);
}

SprtVerdict Judge(const Sprt& test, const PointSums& points) {
  const double ratio = LogLikelihoodRatio(test, points);
  const SprtBounds bounds = BoundsOf(test);
  if (ratio >= bounds.upper) return SprtVerdict::kPass;
  if (ratio <= bounds.lower) return SprtVerdict::kFail;
  if (test.max_pairs == 0 || points.pairs < test.max_pairs)
    return SprtVerdict::kUndecided;
  return points.sum >= 0 ? SprtVerdict::kPass : SprtVerdict::kFail;
}

}  // namespace spar::rating
