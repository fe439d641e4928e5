#ifndef SPAR_SEARCH_SELF_PLAY_H_
#define SPAR_SEARCH_SELF_PLAY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "base/random.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/alphazero.h"
#include "search/opening.h"
#include "search/self_play_search.h"

namespace spar::search {

struct SelfPlayOptions {
  int parallel_games = 32;  // And so the leaves in flight.

  // A full search, whose policy becomes a training target.
  int simulations = 16;
  int considered_moves = 6;
  float value_scale = 0.3F;  // Gumbel search's c_scale.

  // This share of the moves gets a cheap search, and is not trained on.
  float cheap_share = 0;
  int cheap_simulations = 4;

  // Once the value has stayed beyond this for a few moves the game is decided.
  // It is played out with cheap searches, but for `decided_share` of its moves,
  // which get a full search.
  float decided_value = 0.9F;
  float decided_share = 0.1F;

  OpeningOptions opening = {};
  // In place of Gumbel search.
  std::optional<AlphaZeroOptions> alphazero = std::nullopt;
};

struct PlayedMove {
  Move move = 0;
  // The search's improved policy, without its negligible shares. Empty if the
  // position is not to be trained on. In a game without a policy, one share of
  // index 0 says that it is.
  std::vector<PolicyShare> policy;
  // What the search expected before this move, for the first player. Before
  // a roll it is all zeros, unless a table or a RaceBackup tells.
  Outcome expected;
};

struct PlayedGame {
  Odds odds = {};
  std::vector<PlayedMove> moves = {};
};

// Plays many games at once on one thread, with one leaf from each in a batch.
// With an asynchronous network they make two batches, and the thread builds one
// while the other is evaluated. With an NNUE a step is a move in each game, by
// alpha-beta search.
class SelfPlay {
 public:
  SelfPlay(std::shared_ptr<const Game> game, const SelfPlayOptions& options,
           const net::Network& network, uint64_t seed);
  ~SelfPlay();

  // Games in progress go on with the new network.
  absl::Status SetNetwork(const net::Network& network);

  // For the full searches that begin from now on. With more than the
  // options have, they also consider more moves.
  void SetSimulations(int simulations);

  // Builds one batch and backs up one, and returns the games that ended.
  absl::StatusOr<std::vector<PlayedGame>> Step();

  // Positions sent to the network so far.
  int64_t evaluations() const { return evaluations_; }

 private:
  class GameSlot;
  struct Group;

  void FormGroups(const net::Network& network);
  static absl::Status BackUp(Group& group);

  std::shared_ptr<const Game> game_;
  SelfPlayOptions options_;
  std::vector<GameSlot> slots_;
  std::vector<Group> groups_;
  size_t next_ = 0;  // The group to build a batch next.
  int64_t evaluations_ = 0;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_SELF_PLAY_H_
