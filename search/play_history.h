#ifndef SPAR_SEARCH_PLAY_HISTORY_H_
#define SPAR_SEARCH_PLAY_HISTORY_H_

#include <span>

#include "absl/container/flat_hash_map.h"
#include "games/game.h"

namespace spar::search {

// How the plays of each roll have fared in positions that differ only in the
// opponent's last turn. A play that hits nothing is about as good in one as in
// another, so one that was far behind need not be scored again.
class PlayHistory {
 public:
  struct Scored {
    Move play;
    float utility;  // For the side that plays it.
  };

  // Moves the plays that are worth scoring to the front, and returns those.
  std::span<Move> Promising(const State& state, std::span<Move> plays) const;

  // Hears of all the plays that were scored at `state`.
  void Record(const State& state, std::span<const Scored> plays);

 private:
  // The least that each has been behind the best play that hits nothing.
  absl::flat_hash_map<Move, float> deficits_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_PLAY_HISTORY_H_
