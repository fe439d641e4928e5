#ifndef SPAR_GAMES_GO_COUNT_H_
#define SPAR_GAMES_GO_COUNT_H_

#include <cstdint>
#include <span>
#include <vector>

#include "games/game.h"
#include "games/go/position.h"

// Counting as people do: the dead stones are lifted, and not captured in play.

namespace spar::go {

struct Count {
  float score = 0;  // Black's lead under the position's rules, komi included.
  // For each point 1 if Black holds or encloses it, -1 if White does, or else
  // 0.
  std::vector<int8_t> owners;
  std::vector<Move> seki;  // The stones that live in seki.
};

Count CountWithout(const Position& position, std::span<const Move> dead);

// The chains whose points are expected to be the opponent's, and doubtful ones
// that lie alone in the opponent's ground. `ownership` runs from -1 to 1, which
// is Black.
std::vector<Move> DeadStones(const Position& position,
                             std::span<const float> ownership);

// The stones as they stand, with the side to move.
SetUp SetUpOf(const Position& position);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_COUNT_H_
