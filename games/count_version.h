#ifndef SPAR_GAMES_COUNT_VERSION_H_
#define SPAR_GAMES_COUNT_VERSION_H_

#include <cstdint>

#include "games/game.h"

namespace spar {

inline uint32_t CountVersion(const Game& game) { return game.count_version(); }

}  // namespace spar

#endif  // SPAR_GAMES_COUNT_VERSION_H_
