#include "rating/counts.h"

#include <numeric>

namespace spar::rating {

int64_t Total(Counts counts) {
  return std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

int GamesPerOutcome(Counts counts) { return counts.size() > 3 ? 2 : 1; }

double PointsOfBin(Counts counts, size_t bin) {
  const double even = static_cast<double>(counts.size() - 1) / 2;
  return (static_cast<double>(bin) - even) / GamesPerOutcome(counts);
}

}  // namespace spar::rating
