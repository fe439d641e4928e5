#include "engine/ranking.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "engine/play_ranking.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar {
namespace {

constexpr PuctOptions kOptions = {.search_forced = true};
constexpr SearchLimits kFirstLook = {.visits = 1};

// Searches on behalf of the side to move at one position.
class Ranker {
 public:
  Ranker(const Analyst& analyst, const State& state)
      : game_(*analyst.game),
        state_(state),
        batch_(analyst.game, *analyst.network),
        search_(analyst.game, kOptions, /*seed=*/0) {}

  // Moves that it does not visit get no value.
  absl::StatusOr<Ranking> Rank(const SearchLimits& limits) {
    SPAR_RETURN_IF_ERROR(Search(state_, limits));
    Ranking ranking = {.value = ValueOf(search_.tree().root().outcome),
                       .moves = ListRootMoves()};
    // The root's mean also counts the bad moves that were explored.
    if (ranking.moves.front().visits > 0)
      ranking.value = ranking.moves.front().value;
    return ranking;
  }

  absl::StatusOr<float> ValueAfter(Move move, const SearchLimits& limits) {
    const std::unique_ptr<State> after = state_.Clone();
    after->Play(move);
    if (after->turn() == Turn::kOver) return ValueOf(after->Result());
    SPAR_RETURN_IF_ERROR(Search(*after, limits));
    const Tree& tree = search_.tree();
    const Move reply = search_.BestMove();
    for (const Edge& edge : tree.open_edges(tree.root())) {
      if (edge.move == reply) return ValueOf(tree.node(edge.child).outcome);
    }
    return ValueOf(tree.root().outcome);
  }

 private:
  absl::Status Search(const State& root, const SearchLimits& limits) {
    search_.Reset(root);
    const absl::Time start = absl::Now();
    while (ContinueSearch(search_, batch_, limits, start)) {
      SPAR_RETURN_IF_ERROR(batch_.Evaluate());
      search_.BackUp(batch_);
    }
    return absl::OkStatus();
  }

  float ValueOf(const Outcome& first_players) const {
    return game_.Value(state_.turn() == Turn::kFirst
                           ? first_players
                           : Opposite(first_players, game_.encoding()));
  }

  std::vector<RankedMove> ListRootMoves() const {
    const Tree& tree = search_.tree();
    std::vector<RankedMove> moves;
    std::vector<Move> lost;
    const float floor = kOptions.tree.FloorAmong(tree.root().edge_count);
    float priors = 0;
    for (const Edge& edge : tree.edges(tree.root())) {
      // The search softens the network's policy, and this undoes that.
      const float prior = std::pow(std::max(edge.prior - floor, 0.0F),
                                   kOptions.tree.policy_temperature);
      priors += prior;
      moves.push_back({.move = edge.move, .prior = prior});
      if (moves.size() > tree.root().open_count) continue;
      const Node& child = tree.node(edge.child);
      moves.back().value = ValueOf(child.outcome);
      moves.back().visits = child.visits;
      if (tree.IsProvenLoss(tree.root(), child)) lost.push_back(edge.move);
    }
    for (RankedMove& move : moves) move.prior /= priors;
    const Move best = search_.BestMove();
    std::ranges::stable_sort(
        moves, std::greater(), [&](const RankedMove& move) {
          return std::tuple(move.move == best,
                            std::ranges::count(lost, move.move) == 0,
                            move.visits, move.prior);
        });
    return moves;
  }

  const Game& game_;
  const State& state_;
  LeafBatch batch_;
  PuctSearch search_;
};

}  // namespace

absl::StatusOr<Ranking> RankMoves(const Analyst& analyst, const State& state,
                                  std::optional<Move> played) {
  if (state.turn() != Turn::kFirst && state.turn() != Turn::kSecond)
    return absl::InvalidArgumentError("neither player is to move");
  if (analyst.game->encoding().policy_size() == 0)
    return RankPlays(analyst, state, played);
  Ranker ranker(analyst, state);
  SPAR_ASSIGN_OR_RETURN(Ranking ranking, ranker.Rank(analyst.limits));
  const Move best = ranking.moves.front().move;
  const bool disputed = played.has_value() && played != best;
  for (RankedMove& move : ranking.moves) {
    const bool at_issue =
        disputed && (move.move == best || move.move == played);
    if (!at_issue && move.visits > 0) continue;
    SPAR_ASSIGN_OR_RETURN(
        move.value,
        ranker.ValueAfter(move.move, at_issue ? analyst.limits : kFirstLook));
  }
  if (disputed) ranking.value = ranking.moves.front().value;
  return ranking;
}

}  // namespace spar
