#ifndef SPAR_ENGINE_PLAYERS_SEARCH_LIMITS_H_
#define SPAR_ENGINE_PLAYERS_SEARCH_LIMITS_H_

#include <algorithm>
#include <optional>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar::engine {

// The search for a move ends at whichever limit comes first.
struct SearchLimits {
  int visits = 800;  // 1 is the bare network.
  absl::Duration time = absl::InfiniteDuration();
  // In a game with dice, the throws to look ahead. 0 is the bare network.
  std::optional<int> ply = std::nullopt;

  bool timed() const { return time != absl::InfiniteDuration(); }
};

// Refuses limits that mean nothing in this game.
inline absl::Status CheckLimitsFit(const SearchLimits& limits,
                                   const Game& game) {
  if (limits.ply.value_or(0) == 0 || game.encoding().policy_size() == 0)
    return absl::OkStatus();
  return absl::InvalidArgumentError("ply counts throws of the dice; for " +
                                    game.name() + " give visits or seconds");
}

// Queues the next leaves of a search that began at `start`, or returns false if
// it has its move.
inline bool ContinueSearch(search::PuctSearch& search, search::LeafBatch& batch,
                           const SearchLimits& limits, absl::Time start) {
  const int visits = search.tree().root().visits;
  if (search.Done(limits.visits)) return false;
  if (limits.timed() && visits > 0 && absl::Now() - start >= limits.time)
    return false;
  // A lone game needs several leaves to fill a batch. Virtual loss does little
  // harm while they are a hundredth of the tree.
  search.QueueLeaves(batch, limits.visits, std::min(1 + (visits / 100), 16));
  return true;
}

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_SEARCH_LIMITS_H_
