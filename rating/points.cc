#include "rating/points.h"

#include <algorithm>
#include <cmath>

namespace spar {
namespace {

constexpr double kMostPoints = 3;
// Fewer say too little about the variance.
constexpr int64_t kLeastPairsToTest = 8;

double Variance(const PointSums& points) {
  const double squares = points.sum_of_squares - (points.sum * points.mean());
  return std::max(squares, 0.0) / static_cast<double>(points.pairs - 1);
}

// Exact for one and two degrees of freedom, and within 1% from there.
double StudentQuantile975(int64_t degrees) {
  if (degrees <= 2) return degrees == 1 ? 12.706 : 4.303;
  const double x = 1 / static_cast<double>(degrees);
  return 1.96 + (x * (2.372 + (x * (2.823 + (x * 2.556)))));
}

}  // namespace

double PointSums::mean() const {
  return pairs == 0 ? 0 : sum / static_cast<double>(pairs);
}

double PointSums::error95() const {
  if (pairs < 2) return kMostPoints;
  return StudentQuantile975(pairs - 1) *
         std::sqrt(Variance(*this) / static_cast<double>(pairs));
}

SprtVerdict Judge(const Sprt& test, const PointSums& points) {
  if (points.pairs >= kLeastPairsToTest) {
    const double low = (2 * ScoreOfElo(test.elo0)) - 1;
    const double high = (2 * ScoreOfElo(test.elo1)) - 1;
    // Student's interval allows for a variance that is itself an estimate.
    const double error = std::max(points.error95() / 1.96, 1e-9);
    const double ratio =
        (high - low) * (points.mean() - ((low + high) / 2)) / (error * error);
    const SprtBounds bounds = BoundsOf(test);
    if (ratio >= bounds.upper) return SprtVerdict::kPass;
    if (ratio <= bounds.lower) return SprtVerdict::kFail;
  }
  if (test.max_pairs == 0 || points.pairs < test.max_pairs)
    return SprtVerdict::kUndecided;
  return points.sum >= 0 ? SprtVerdict::kPass : SprtVerdict::kFail;
}

}  // namespace spar
