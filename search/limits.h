#ifndef SPAR_SEARCH_LIMITS_H_
#define SPAR_SEARCH_LIMITS_H_

#include <algorithm>
#include <optional>
#include <stop_token>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/status.h"
#include "games/game.h"
#include "search/game_clock.h"

namespace spar::search {

// The search for a move ends at whichever limit comes first, and always has a
// move.
struct SearchLimits {
  static constexpr int kEndless = 1 << 30;  // More than a tree has room for.
  static constexpr int kMaxPly = 4;

  // 1 is the bare network. With dice, a visit scores all the plays of one roll.
  int visits = 800;
  absl::Duration time = absl::InfiniteDuration();
  // With dice, the rolls to look ahead. 0 is the bare network.
  std::optional<int> ply = std::nullopt;
  TimeBudget clock = {};  // This move's share of a GameClock.
  std::stop_token stop = {};
  // If not, the search also ends once only one move is in the running.
  bool value_matters = true;

  absl::Duration longest() const { return std::min(time, clock.most); }
  bool timed() const { return longest() != absl::InfiniteDuration(); }
};

// The network of such a game has no policy, and is searched by expectimax.
inline bool HasDice(const Game& game) {
  return game.encoding().policy_size() == 0;
}

// Refuses limits that mean nothing in this game.
inline absl::Status CheckLimitsFit(const SearchLimits& limits,
                                   const Game& game) {
  if (limits.ply.value_or(0) == 0 || HasDice(game)) return absl::OkStatus();
  return BadInput("ply counts rolls of the dice; for ", game.name(),
                  " give visits or seconds");
}

}  // namespace spar::search

#endif  // SPAR_SEARCH_LIMITS_H_
