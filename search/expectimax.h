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
#include "search/play_history.h"
#include "search/root_move.h"

namespace spar::search {

// Searches a game of dice whose network scores the position after a play. Plies
// count as in GNU Backgammon: 0 is that score, and each further ply takes the
// mean over one more roll, played as the bare network would. Only the plays
// that were near the best go on to the next ply. For one thread.
//
// Where a side may double, the search goes on both with the cube as it is and
// with the double taken. Both share their plays, and so their evaluations.
class Expectimax {
 public:
  using GoOn = absl::FunctionRef<bool()>;

  // For the first player.
  struct Estimate {
    Outcome outcome = {};
    float utility = 0;  // As Game::RoundUtility.
  };

  Expectimax(std::shared_ptr<const Game> game, const net::Network& network);

  // All the moves of the side to move: those searched furthest first, and of
  // those the best first. Time and stop requests are left to `go_on`.
  absl::StatusOr<std::vector<RootMove>> Rank(
      const State& state, const SearchLimits& limits,
      GoOn go_on = [] { return true; });

  // Searches one of the ranked plays as far as the first, and ranks it anew.
  absl::Status Deepen(const State& state, Move move, std::span<RootMove> plays);

  // One play at exactly this ply, or kDeadlineExceeded once `go_on` says no.
  absl::StatusOr<Estimate> Judge(
      const State& state, Move play, int ply, GoOn go_on = [] { return true; });

  // How much better the roll is than the mean of all rolls at `state`, by the
  // bare network and on the scale of `root`. Its expectation is 0 however poor
  // the network.
  absl::StatusOr<Estimate> Luck(const State& root, const State& state,
                                Move roll);

 private:
  // One position, with the cube in several places. The first chooses the plays.
  using Variants = std::vector<std::unique_ptr<State>>;

  struct Estimates {
    Outcome outcome = {};
    std::vector<float> utilities = {};  // One for each variant.
  };

  struct Reply {
    Move roll;
    float chance;
    Move play;
    Estimate estimate;
  };

  absl::StatusOr<std::vector<RootMove>> RankPlays(const State& state,
                                                  const SearchLimits& limits,
                                                  GoOn go_on);
  absl::StatusOr<std::vector<RootMove>> RankCubeActions(
      const State& state, const CubeDecision& decision,
      const SearchLimits& limits, GoOn go_on);
  absl::StatusOr<std::vector<RootMove>> Score(const State& state);
  absl::StatusOr<Outcome> BareOutcome(const State& state, Move move);
  // From the start of a turn, of which the bare network expects `bare`. The
  // history is that of its siblings.
  absl::StatusOr<Estimates> LookAhead(const State& root,
                                      const Variants& variants,
                                      const Outcome& bare, int plies,
                                      PlayHistory& history, GoOn go_on);
  absl::StatusOr<Estimates> MeanOverRolls(const State& root,
                                          const Variants& variants, int plies,
                                          PlayHistory& history, GoOn go_on);
  absl::StatusOr<std::vector<Reply>> BestReplies(const State& root,
                                                 const State& state,
                                                 PlayHistory& history);
  float UtilityAfter(const State& root, const State& state, Move move,
                     const Outcome& outcome);
  void SetEstimate(const State& state, const Estimate& estimate, int ply,
                   RootMove& play) const;

  std::shared_ptr<const Game> game_;
  LeafBatch batch_;
  std::vector<Move> room_;
  std::unique_ptr<State> leaf_;
  int64_t visits_ = 0;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_EXPECTIMAX_H_
