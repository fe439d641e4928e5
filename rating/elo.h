#ifndef SPAR_RATING_ELO_H_
#define SPAR_RATING_ELO_H_

#include <array>
#include <cstdint>
#include <span>

namespace spar {

// A player's losses, draws and wins.
using GameCounts = std::array<int64_t, 3>;
// Its pairs of games, with sides swapped, worth 0, 0.5, 1, 1.5 and 2 points.
using PairCounts = std::array<int64_t, 5>;
// Either of the above.
using Counts = std::span<const int64_t>;

// The games, or the pairs, that were counted.
int64_t Total(Counts counts);
// 1 for GameCounts and 2 for PairCounts.
int GamesPerOutcome(Counts counts);

// The share of the points that a player this much stronger is expected to win.
double ScoreOfElo(double elo);
// The inverse, for a score strictly between 0 and 1.
double EloOfScore(double score);

// Normalised Elo for each standard deviation of one game's score by which the
// mean score exceeds a half.
inline constexpr double kNormalizedEloScale = 347.43558552260146;  // 800/ln 10

struct EloEstimate {
  double score = 0.5;  // The share of the points won.
  double elo = 0;
  double elo_error95 = 0;  // Half the width of the 95% interval.
  double normalized_elo = 0;
  double normalized_elo_error95 = 0;
  double superiority = 0.5;  // The likelihood of being the stronger player.
};

// Always finite. Elo is that of a score kept half a game away from a clean
// sweep, and results that never vary get the error bar that they would have
// with one more win and one more loss.
EloEstimate EstimateElo(Counts counts);

}  // namespace spar

#endif  // SPAR_RATING_ELO_H_
