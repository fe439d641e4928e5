#include "learner/ratings/gap_forecast.h"

#include <algorithm>
#include <cmath>

#include "rating/elo.h"

namespace spar::learner {

double NoiseOfPairs(double elo_gap, int64_t pairs) {
  // Smaller gaps are often luck. If they steered the games, whoever had strayed
  // by luck would get fewer games in which to come back.
  constexpr double kLeastGap = 150;
  const double score =
      rating::ScoreOfElo(std::max(std::abs(elo_gap), kLeastGap));
  return 1 / std::max(2.0 * pairs * score * (1 - score), 1e-9);
}

GapForecast::GapForecast(int players)
    : covariances_(players, std::vector<double>(players)) {
  constexpr double kStepVariance = 4;  // About 350 Elo either way.
  for (int i = 0; i < players; ++i) {
    for (int j = 0; j < players; ++j)
      covariances_[i][j] = kStepVariance * std::min(i, j);
  }
}

void GapForecast::Count(int i, int j, double noise) {
  const std::vector<double> news = NewsOf(i, j, noise);
  for (size_t a = 0; a < news.size(); ++a) {
    for (size_t b = 0; b < news.size(); ++b)
      covariances_[a][b] -= news[a] * news[b];
  }
}

double GapForecast::Variance(int i, int j) const {
  return covariances_[i][i] + covariances_[j][j] - (2 * covariances_[i][j]);
}

double GapForecast::Gain(int i, int j, double noise, int origin) const {
  const std::vector<double> news = NewsOf(i, j, noise);
  double gain = 0;
  for (const double each : news) gain += std::pow(each - news[origin], 2);
  return gain;
}

std::vector<double> GapForecast::NewsOf(int i, int j, double noise) const {
  const double deviation = std::sqrt(Variance(i, j) + noise);
  std::vector<double> news;
  news.reserve(covariances_.size());
  for (const std::vector<double>& row : covariances_)
    news.push_back((row[i] - row[j]) / deviation);
  return news;
}

}  // namespace spar::learner
