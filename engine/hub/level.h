#ifndef SPAR_ENGINE_HUB_LEVEL_H_
#define SPAR_ENGINE_HUB_LEVEL_H_

#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/hub/message.h"
#include "search/limits.h"

namespace spar::engine {

// The limits that Hub's `level` sets. All of them hold at once.
struct HubLevel {
  std::optional<int> depth;
  std::optional<int> nodes;
  std::optional<absl::Duration> move_time;

  // The mover's clock, before the increment for this move is added.
  std::optional<absl::Duration> time;
  absl::Duration increment;
  int moves = 0;  // To make in that time; 0 for the rest of the game.

  bool limited() const { return depth || nodes || move_time || time; }
};

// Adds a `level` command's limits to `level`. `infinite` removes them all.
absl::StatusOr<HubLevel> ParseHubLevel(const HubMessage& message,
                                       HubLevel level = {});

// A depth of N stands for 2^N visits, whatever the search.
int DepthOfVisits(int visits);

// For a move with this many pieces on the board.
search::SearchLimits LimitsOf(const HubLevel& level, int pieces);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_LEVEL_H_
