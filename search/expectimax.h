#ifndef SPAR_SEARCH_EXPECTIMAX_H_
#define SPAR_SEARCH_EXPECTIMAX_H_

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"

namespace spar::search {

// The search stops at whichever comes first. A visit scores all the plays of
// one throw.
struct ExpectimaxLimits {
  static constexpr int kMaxPly = 4;

  int ply = 0;
  int64_t visits = std::numeric_limits<int64_t>::max();
  absl::Time deadline = absl::InfiniteFuture();
  std::stop_token stop = {};
  // If not, it also stops once only one play is left in the running.
  bool value_matters = true;
};

struct RankedPlay {
  Move move = 0;
  Outcome outcome;    // Of the round, for the first player.
  float utility = 0;  // For the side that plays.
  float prior = 0;    // By the bare network's utilities.
  int ply = 0;        // How far it was searched.
  int64_t visits = 0;
};

// Searches a game of dice whose network scores the position after a play. Plies
// count as in GNU Backgammon: 0 is that score, and each further ply takes the
// mean over one more throw, played as the bare network would. Only the plays
// that were near the best go on to the next ply. For one thread.
class Expectimax {
 public:
  Expectimax(std::shared_ptr<const Game> game, const net::Network& network);

  // All the plays of the side to move: those searched furthest first, and of
  // those the best first.
  absl::StatusOr<std::vector<RankedPlay>> Rank(const State& state,
                                               const ExpectimaxLimits& limits);

  // The outcome of one play at exactly this ply, for the first player.
  absl::StatusOr<Outcome> Judge(const State& state, Move play, int ply);

  // How much better for the first player the throw is than the mean of all
  // throws at `state`, in Game::Value, by the bare network. Its expectation is
  // 0 however poor the network.
  absl::StatusOr<float> Luck(const State& state, Move thrown);

 private:
  struct Reply {
    Move thrown;
    float chance;
    Move play;
    Outcome outcome;
  };

  absl::StatusOr<std::vector<RankedPlay>> Score(const State& state);
  absl::StatusOr<std::vector<Reply>> BestReplies(const State& state);
  absl::StatusOr<Outcome> Mean(const State& state, int plies);
  float UtilityFor(const State& state, const Outcome& outcome) const;

  std::shared_ptr<const Game> game_;
  LeafBatch batch_;
  std::vector<Move> room_;
  int64_t visits_ = 0;
  ExpectimaxLimits cut_off_;  // Its deadline and stop, while Rank is deepening.
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_EXPECTIMAX_H_
