#ifndef SPAR_LEARNER_RATINGS_GAP_FORECAST_H_
#define SPAR_LEARNER_RATINGS_GAP_FORECAST_H_

#include <cstdint>
#include <vector>

namespace spar::learner {

// The variance, in logits, of a gap as measured by so many pairs of games.
double NoiseOfPairs(double elo_gap, int64_t pairs);

// How well the gaps in a line of players are known, and how much more games
// would tell. That does not depend on their results, so it is a Kalman filter
// without the means. Variances are in logits.
class GapForecast {
 public:
  // Before any games, each player is known to be near the one before it.
  explicit GapForecast(int players);

  // Allows for a measurement of the gap between two.
  void Count(int i, int j, double noise);

  double Variance(int i, int j) const;
  // By how much such a measurement would lower the summed variance of
  // everyone's gap to `origin`.
  double Gain(int i, int j, double noise, int origin) const;

 private:
  // How far a surprise of one standard deviation in it moves each rating.
  std::vector<double> NewsOf(int i, int j, double noise) const;

  std::vector<std::vector<double>> covariances_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RATINGS_GAP_FORECAST_H_
