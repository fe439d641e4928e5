#ifndef SPAR_RATING_COUNTS_H_
#define SPAR_RATING_COUNTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace spar::rating {

// A player's losses, draws and wins.
using GameCounts = std::array<int64_t, 3>;
// Its pairs of games, with sides swapped, worth 0, 0.5, 1, 1.5 and 2 points:
// that is, by its lead over the pair, from -2 to 2.
using PairCounts = std::array<int64_t, 5>;
// Its pairs of cubeless backgammon games by its lead, from -6 to 6 points.
// Matches to N points are won or lost, so they go in PairCounts.
using PointCounts = std::array<int64_t, 13>;
// Any of the above. Every odd number of bins from 5 up counts pairs, with an
// even pair in the middle and one point of lead from each bin to the next.
using Counts = std::span<const int64_t>;

// The games, or the pairs, that were counted.
int64_t Total(Counts counts);
// 1 for GameCounts and 2 for the rest.
int GamesPerOutcome(Counts counts);

// The share of the games that would give these points if each were for one.
inline double ScoreOfPoints(double points) { return (1 + points) / 2; }
// The points per game of the outcomes in a bin: 1 for wins and -1 for losses.
double PointsOfBin(Counts counts, size_t bin);
// The same as a score. Gammons take it beyond 0 and 1.
inline double ScoreOfBin(Counts counts, size_t bin) {
  return ScoreOfPoints(PointsOfBin(counts, bin));
}

}  // namespace spar::rating

#endif  // SPAR_RATING_COUNTS_H_
