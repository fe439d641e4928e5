#ifndef SPAR_SEARCH_SEARCHER_H_
#define SPAR_SEARCH_SEARCHER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/alpha_beta/alpha_beta.h"
#include "search/limits.h"
#include "search/puct.h"
#include "search/root_move.h"

namespace spar::search {

struct SearchOptions {
  int threads = 1;  // Without dice. With one, the seed fixes the result.
  PuctOptions puct = {};
  uint64_t seed = 0;
  std::function<absl::Time()> now = SteadyNow;
};

// How a caller follows a search. Both functions may read the searcher's tree.
struct SearchHooks {
  // Asked before each batch but the first of a new tree, by one thread at a
  // time. False makes Run return, and another Run takes up from there.
  std::function<bool()> go_on = [] { return true; };
  // Called after each interval, and at the end, while the search stands still.
  std::function<absl::Status()> report = [] { return absl::OkStatus(); };
  absl::Duration interval = absl::InfiniteDuration();
};

// The search behind engines, matches and analysis: PUCT, or expectimax in a
// game with dice, or alpha-beta with an NNUE. Give it a position with a player
// to move, Start it, and either Run it or Step it. To ponder, run it without
// limits until the reply comes, and Advance.
//
// For one thread, besides those that it starts. After an error it must be
// Reset.
class Searcher {
 public:
  // Stands at the game's first position.
  Searcher(const std::shared_ptr<const Game>& game, const net::Network& network,
           const SearchOptions& options = {});

  // A searcher for another game on this thread, whose steps fill the same
  // batch. A seed gives the same moves whatever else is in it.
  Searcher Sibling(uint64_t seed) const;

  // Has the backends do the set-up that they leave to their first batches.
  absl::Status WarmUp();

  // Forgets the tree. Only a tree search heeds the filter.
  void Reset(const State& state, MoveFilter filter = nullptr);
  // The same, but alpha-beta keeps what it knows of positions.
  void MoveTo(const State& state);
  // Plays either side's move, or a roll. The visits below it count towards the
  // next search. There must be no filter.
  void Advance(Move move);

  // Starts the clock. The limits hold for all searches until the next Start, so
  // several can share the time of one move.
  void Start(const SearchLimits& limits);
  // Whether it has a move, and the limits allow no more search.
  bool Done();
  // Whether the limits leave time for other work on the move.
  bool HasTime() const;

  // Searches until it is done, or the hooks call it off.
  absl::Status Run(const SearchHooks& hooks = {});
  // Reset, Start, Run and Moves in one.
  absl::StatusOr<std::vector<RootMove>> Search(const State& state,
                                               const SearchLimits& limits);

  // Queues some leaves, or returns false because it is done. Between steps,
  // Submit and Collect on any one sibling evaluate the leaves of all.
  absl::StatusOr<bool> Step();
  absl::Status Submit();
  absl::Status Collect();

  // The results of a search that has run or is done.
  Move BestMove() const;
  // Every move: the one to play, and then those that the search prefers.
  std::vector<RootMove> Moves() const;
  // With dice: searches a play as deep as the best, and ranks it anew.
  absl::Status Deepen(Move move);

  const State& state() const { return puct_.state(); }
  const Game& game() const { return tree().game(); }
  // Without dice: the root's visits, whether its result is proven, and whether
  // the game itself tells that, as in Tree::solved.
  int visits() const;
  bool proven() const;
  bool solved() const { return tree().solved(); }
  // Only PUCT grows it.
  const Tree& tree() const { return puct_.tree(); }
  const SearchLimits& limits() const { return limits_; }

 private:
  struct Shared;

  Searcher(std::shared_ptr<Shared> shared, uint64_t seed);

  bool ClockAllowsMore();
  // A single visit is the bare network's, whatever the search.
  bool by_alpha_beta() const { return alpha_beta_ && limits_.visits > 1; }
  absl::Status RunUntil(absl::FunctionRef<bool()> go_on);
  bool Exhausted() const;

  std::shared_ptr<Shared> shared_;  // With its siblings.
  PuctSearch puct_;                 // With dice it only holds the position,
  std::vector<RootMove> plays_;     // and these are the results.
  std::optional<AlphaBeta> alpha_beta_;  // With an NNUE.
  SearchLimits limits_;
  absl::Time start_;
  std::optional<int> visits_kept_;  // From before the start.
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_SEARCHER_H_
