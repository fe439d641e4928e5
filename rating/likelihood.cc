#include "rating/likelihood.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace spar::rating {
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

// The outcomes of a very large t cluster at one score, so each is tried.
double Likelihood::OfStandardScore(double t) const {
  const double reach = scores_.back() - 0.5;
  double best = OfStandardScoreFrom(t, reach / std::max(std::abs(t), 1.5));
  if (std::abs(t) < 1) return best;
  for (const double score : scores_) {
    if (score <= 0.5) continue;
    best = std::max(best, OfStandardScoreFrom(t, (score - 0.5) / std::abs(t)));
  }
  return best;
}

// The constraint is not linear, so it is linearised around each solution in
// turn, starting from a guess at the standard deviation.
double Likelihood::OfStandardScoreFrom(double t, double deviation) const {
  double mean = 0.5 + (t * deviation);
  Values excess(scores_.size());
  for (int round = 0; round < 100; ++round) {
    for (size_t i = 0; i < excess.size(); ++i) {
      const double z = (scores_[i] - mean) / deviation;
      excess[i] = scores_[i] - 0.5 - (t * deviation * (1 + (z * z)) / 2);
    }
    const double x = Multiplier(shares_, excess);
    double shift = 0;
    double squares = 0;
    for (size_t i = 0; i < excess.size(); ++i) {
      const double chance = shares_[i] / (1 + (x * excess[i]));
      shift += chance * (scores_[i] - mean);
      squares += chance * (scores_[i] - mean) * (scores_[i] - mean);
    }
    const double next = std::sqrt(squares - (shift * shift));
    if (std::hypot(shift, next - deviation) < 1e-6 * deviation) break;
    mean += shift;
    deviation = next;
  }
  return total_ * Constrained(shares_, excess);
}

}  // namespace spar::rating
