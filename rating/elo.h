#ifndef SPAR_RATING_ELO_H_
#define SPAR_RATING_ELO_H_

#include <cstdint>

#include "rating/counts.h"

namespace spar::rating {

// The share of the points that a player this much stronger is expected to win.
double ScoreOfElo(double elo);
// The inverse, for a score strictly between 0 and 1.
double EloOfScore(double score);

// Normalised Elo for each standard deviation of one game's score by which the
// mean score exceeds a half.
inline constexpr double kNormalizedEloScale = 347.43558552260146;  // 800/ln 10
// Half the width of a normal 95% interval, in standard deviations.
inline constexpr double kZ95 = 1.959964;
// Where an interval of Elo ends if the results set no limit, as after a sweep.
inline constexpr double kEloLimit = 2000;

struct EloInterval {
  double low = -kEloLimit;
  double high = kEloLimit;
};

// What decided how many games were played.
enum class Stopping : uint8_t { kInAdvance, kBySequentialTest };

// A sequential test stops when luck has carried the results to one side, so its
// intervals need more standard errors. The factor was chosen by simulation.
inline double WideningFor(Stopping stopping) {
  return stopping == Stopping::kBySequentialTest ? 1.25 : 1;
}

// Each error95 is half the width of its interval, and no less than kZ95
// standard errors. Those are by the normal approximation, as in fastchess, and
// are too small to show for few pairs or a wide gap.
struct EloEstimate {
  double score = 0.5;  // The share of the points won, from 0 to 1.
  double elo = 0;
  double elo_standard_error = 0;
  double elo_error95 = 0;
  EloInterval elo_interval95 = {};
  double normalized_elo = 0;
  double normalized_elo_standard_error = 0;
  double normalized_elo_error95 = 0;
  EloInterval normalized_elo_interval95 = {};
  double superiority = 0.5;  // The likelihood of being the stronger player.
};

// Always finite. Elo is that of a score kept half a game away from a clean
// sweep, and results are taken to vary at least as much as if they were all
// even but for one more win and one more loss. For PointCounts the score is
// ScoreOfPoints, so a point a game or more counts as a sweep.
EloEstimate EstimateElo(Counts counts,
                        Stopping stopping = Stopping::kInAdvance);

// What the normal approximation needs to know of some games or pairs.
struct ScoreSample {
  double size = 1;
  int games_per_outcome = 2;
  double mean = 0.5;
  double variance = 0.125;
  double quantile = kZ95;  // Standard errors to either end of an interval.
  double widening = 1;     // Multiplies that, as from WideningFor.
};
EloEstimate NormalEstimate(const ScoreSample& sample);

// The least variance that so many results can vouch for.
inline double LeastVariance(double size) { return 0.5 / (size + 2); }

}  // namespace spar::rating

#endif  // SPAR_RATING_ELO_H_
