#ifndef SPAR_SEARCH_MIXTURE_H_
#define SPAR_SEARCH_MIXTURE_H_

#include "games/game.h"

namespace spar::search {

// Adds one part to a weighted mean of outcomes.
inline void AddShare(const Outcome& part, float share, Outcome& mean) {
  mean.score += share * part.score;
  for (int i = 0; i < kMaxOutcomes; ++i)
    mean.chances[i] += share * part.chances[i];
}

}  // namespace spar::search

#endif  // SPAR_SEARCH_MIXTURE_H_
