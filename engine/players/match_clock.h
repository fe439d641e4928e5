#ifndef SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_
#define SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "games/game.h"

namespace spar::engine {

// Each side's time for a game. It gets the increment as each of its turns
// begins, and loses the game when its time runs out.
struct MatchClock {
  absl::Duration main;
  absl::Duration increment = absl::ZeroDuration();

  // What our own players give a move, with `left` on the clock.
  absl::Duration Allowance(const Game& game, absl::Duration left) const;
};

// Reads seconds, as in "60" or "10+0.1".
absl::StatusOr<MatchClock> ParseMatchClock(std::string_view text);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_
