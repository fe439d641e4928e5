#include "rating/likelihood.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace spar {
namespace {

using Values = std::vector<double>;  // One for each outcome.

constexpr double kLeastCount = 1e-3;

// Of the distributions under which `excess` has mean 0, the one that makes the
// shares most likely is shares / (1 + x * excess). This finds the Lagrange
// multiplier x by Newton's method, and bisects where that would overshoot.
double Multiplier(const Values& shares, const Values& excess) {
  const auto [least, most] = std::ranges::minmax(excess);
  double low = -1 / most;
  double high = -1 / least;
  double x = 0;
  for (int round = 0; round < 100; ++round) {
    double mean = 0;
    double slope = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
      const double term = excess[i] / (1 + (x * excess[i]));
      mean += shares[i] * term;
      slope += shares[i] * term * term;
    }
    if (mean * mean < 1e-20 * slope) break;
    (mean > 0 ? low : high) = x;
    const double next = x + (mean / slope);
    x = next > low && next < high ? next : (low + high) / 2;
  }
  return x;
}

// The log-likelihood of that distribution, for one outcome.
double Constrained(const Values& shares, const Values& excess) {
  const auto [least, most] = std::ranges::minmax(excess);
  if (least >= 0 || most <= 0) return -std::numeric_limits<double>::infinity();
  const double x = Multiplier(shares, excess);
  double sum = 0;
  for (size_t i = 0; i < shares.size(); ++i) {
    sum -= shares[i] * std::log1p(x * excess[i]);
  }
  return sum;
}

}  // namespace

Likelihood::Likelihood(Counts counts) {
  for (size_t i = 0; i < counts.size(); ++i) {
    scores_.push_back(ScoreOfBin(counts, i));
    shares_.push_back(std::max(static_cast<double>(counts[i]), kLeastCount));
    total_ += shares_.back();
  }
  for (double& share : shares_) share /= total_;
}

double Likelihood::OfScore(double score) const {
  Values excess = scores_;
  for (double& value : excess) value -= score;
  return total_ * Constrained(shares_, excess);
}

// The constraint is not linear, so it is linearised around each solution in
// turn.
double Likelihood::OfStandardScore(double t) const {
  const size_t outcomes = shares_.size();
  Values chances(outcomes, 1 / static_cast<double>(outcomes));
  Values excess(outcomes);
  for (int round = 0; round < 20; ++round) {
    const double mean = std::inner_product(chances.begin(), chances.end(),
                                           scores_.begin(), 0.0);
    const auto square = [&](size_t i) {
      return (scores_[i] - mean) * (scores_[i] - mean);
    };
    double variance = 0;
    for (size_t i = 0; i < outcomes; ++i) variance += chances[i] * square(i);
    for (size_t i = 0; i < outcomes; ++i) {
      excess[i] = scores_[i] - 0.5 -
                  (t * std::sqrt(variance) * (1 + (square(i) / variance)) / 2);
    }
    const double x = Multiplier(shares_, excess);
    for (size_t i = 0; i < outcomes; ++i) {
      chances[i] = shares_[i] / (1 + (x * excess[i]));
    }
  }
  return total_ * Constrained(shares_, excess);
}

}  // namespace spar
