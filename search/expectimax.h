#ifndef SPAR_SEARCH_EXPECTIMAX_H_
#define SPAR_SEARCH_EXPECTIMAX_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"
#include "search/limits.h"
#include "search/root_move.h"

namespace spar::search {

// Searches a game of dice whose network scores the position after a play. Plies
// count as in GNU Backgammon: 0 is that score, and each further ply takes the
// mean over one more roll, played as the bare network would. Only the plays
// that were near the best go on to the next ply. For one thread.
class Expectimax {
 public:
  using GoOn = absl::FunctionRef<bool()>;

  Expectimax(std::shared_ptr<const Game> game, const net::Network& network);

  // All the plays of the side to move: those searched furthest first, and of
  // those the best first. Time and stop requests are left to `go_on`.
  absl::StatusOr<std::vector<RootMove>> Rank(
      const State& state, const SearchLimits& limits,
      GoOn go_on = [] { return true; });

  // Searches one of the ranked plays as far as the first, and ranks it anew.
  absl::Status Deepen(const State& state, Move move, std::span<RootMove> plays);

  // The outcome of one play at exactly this ply, for the first player, or
  // kDeadlineExceeded once `go_on` says no.
  absl::StatusOr<Outcome> Judge(
      const State& state, Move play, int ply, GoOn go_on = [] { return true; });

  // How much better for the first player the roll is than the mean of all
  // rolls at `state`, in Game::Value, by the bare network. Its expectation is
  // 0 however poor the network.
  absl::StatusOr<float> Luck(const State& state, Move roll);

 private:
  struct Reply {
    Move roll;
    float chance;
    Move play;
    Outcome outcome;
  };

  absl::StatusOr<std::vector<RootMove>> Score(const State& state);
  absl::StatusOr<std::vector<Reply>> BestReplies(const State& state);
  absl::StatusOr<Outcome> Mean(const State& state, int plies, GoOn go_on);
  void SetOutcome(const State& state, const Outcome& outcome, int ply,
                  RootMove& play) const;

  std::shared_ptr<const Game> game_;
  LeafBatch batch_;
  std::vector<Move> room_;
  int64_t visits_ = 0;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_EXPECTIMAX_H_
