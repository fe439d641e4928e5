#ifndef SPAR_GAMES_GO_SCORING_COUNT_H_
#define SPAR_GAMES_GO_SCORING_COUNT_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "games/go/board.h"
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

// What a record marks as a side's: the empty points that count for it, and the
// opponent's dead stones.
std::vector<Move> TerritoryOf(Colour colour, const Position& position,
                              std::span<const Move> dead);

// The stones of the chains on these points, in order.
std::vector<Move> ChainsAt(const Position& position,
                           std::span<const Move> points);

// The same for points that a person names. Refuses one with no stone.
absl::StatusOr<std::vector<Move>> DeadChains(const Position& position,
                                             std::span<const Move> points);

// A board of any size fits in six words.
Board<6> BoardOf(const Position& position);

// The stones as they stand, with the side to move.
SetUp SetUpOf(const Position& position);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_COUNT_H_
