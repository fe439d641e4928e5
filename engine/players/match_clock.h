#ifndef SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_
#define SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "games/game.h"
#include "search/game_clock.h"

namespace spar::engine {

// Each side's main time and increment. It loses the game when they run out.
using MatchClock = search::TimeControl;

// What our own players give a move, with `left` on the clock as it begins.
search::TimeBudget BudgetInMatch(const MatchClock& clock, const Game& game,
                                 absl::Duration left);

// Reads seconds, as in "60" or "10+0.1".
absl::StatusOr<MatchClock> ParseMatchClock(std::string_view text);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_MATCH_CLOCK_H_
