#ifndef SPAR_GAMES_COUNT_VERSION_H_
#define SPAR_GAMES_COUNT_VERSION_H_

#include <cstdint>

#include "games/game.h"
#include "games/go/go.h"

namespace spar {

// It rises whenever a release may give the same moves of `game` another result.
// A stored game keeps the result that its own version gave it.
inline uint32_t CountVersion(const Game& game) {
  const go::Rules* rules = go::RulesOf(game);
  return rules != nullptr && rules->scoring == go::Scoring::kTerritory ? 1 : 0;
}

}  // namespace spar

#endif  // SPAR_GAMES_COUNT_VERSION_H_
