#ifndef SPAR_SEARCH_ODDS_H_
#define SPAR_SEARCH_ODDS_H_

#include <cmath>

#include "base/random.h"
#include "games/game.h"

namespace spar::search {

// How self-play varies the start of its games.
struct OddsOptions {
  float points_spread = 0;  // A standard deviation.
  float moves_share = 0;    // Of the games, which get extra moves.
  int max_moves = 3;
};

// Draws nothing from `random` if the options give no odds.
inline Odds DrawOdds(const OddsOptions& options, Random& random) {
  // An extra move is worth about 14 points of Go. People give none for it, and
  // close games teach the most, so the range covers both.
  constexpr float kLeastPoints = -7;
  constexpr float kMostPointsPerMove = 18;
  Odds odds;
  if (options.points_spread > 0)
    odds.points = options.points_spread * random.Normal();
  if (options.moves_share > 0 && random.Uniform() < options.moves_share) {
    odds.moves = 1 + random.Below(options.max_moves);
    odds.points += std::lerp(
        kLeastPoints, kMostPointsPerMove * static_cast<float>(odds.moves),
        random.Uniform());
  }
  odds.points = std::round(2 * odds.points) / 2;
  return odds;
}

}  // namespace spar::search

#endif  // SPAR_SEARCH_ODDS_H_
