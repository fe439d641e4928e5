#ifndef SPAR_RATING_CLOSENESS_H_
#define SPAR_RATING_CLOSENESS_H_

#include <algorithm>
#include <cmath>

#include "rating/elo.h"

namespace spar::rating {

// What a game across this gap tells, where one between equals tells 1. Gaps
// below `least_gap` are often luck. If they steered the games, whoever had
// strayed by luck would get fewer games in which to come back.
inline double Closeness(double elo_gap, double least_gap) {
  const double score = ScoreOfElo(std::max(std::abs(elo_gap), least_gap));
  return 4 * score * (1 - score);
}

}  // namespace spar::rating

#endif  // SPAR_RATING_CLOSENESS_H_
