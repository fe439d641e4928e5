#include "engine/hub/search.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "engine/players/search_limits.h"
#include "games/draughts/draughts.h"
#include "games/draughts/moves.h"

namespace spar::engine {
namespace {

// A move and its reply, and two more that a GUI may have played unasked because
// they were forced.
constexpr int kMaxPliesFollowed = 4;

// A way down the tree. One with no visits leads nowhere.
struct Way {
  std::vector<Move> moves = {};
  int visits = 0;
};

// Of the ways from `node`, which stands for `from`, to `to`, the one that keeps
// the most visits.
Way FindWay(const search::Tree& tree, const search::Node& node,
            const HubPosition& from, const HubPosition& to, int plies) {
  if (from == to) return {.visits = node.visits};
  Way best;
  if (plies == 0 || from.pieces() < to.pieces()) return best;
  for (const search::Edge& edge : tree.open_edges(node)) {
    const search::Node& child = tree.node(edge.child);
    if (child.visits <= best.visits) continue;
    HubPosition next = from;
    next.Play(edge.move);
    Way way = FindWay(tree, child, next, to, plies - 1);
    if (way.visits <= best.visits) continue;
    best = std::move(way);
    best.moves.insert(best.moves.begin(), edge.move);
  }
  return best;
}

// `node` must have an open edge.
const search::Edge& MainEdge(const search::Tree& tree,
                             const search::Node& node) {
  const std::span<const search::Edge> open = tree.open_edges(node);
  return *std::ranges::max_element(open, {}, [&](const search::Edge& edge) {
    const search::Node& child = tree.node(edge.child);
    return std::tuple(tree.IsProvenWin(node, child),
                      !tree.IsProvenLoss(node, child), child.visits);
  });
}

}  // namespace

HubSearch::HubSearch(const std::shared_ptr<const Game>& game,
                     const net::Network& network, uint64_t seed)
    : batch_(game, network),
      search_(game, {}, seed),
      root_(*draughts::RulesOf(*game), draughts::RulesOf(*game)->start()) {
  Clear();
}

void HubSearch::SetPosition(const HubPosition& position) {
  const search::Tree& tree = search_.tree();
  const Way way =
      FindWay(tree, tree.root(), root_, position, kMaxPliesFollowed);
  for (const Move move : way.moves) search_.Advance(move);
  root_ = position;
  forced_.clear();
  if (way.visits == 0) Clear();
}

void HubSearch::SkipForcedMoves() {
  draughts::MoveBuffer room;
  while (root_.state().LegalMoves(room).size() == 1) {
    HubPosition next = root_;
    next.Play(room.front());
    if (next.state().turn() == Turn::kOver) return;
    root_ = std::move(next);
    search_.Advance(forced_.emplace_back(room.front()));
  }
}

absl::Status HubSearch::Step(int visits) {
  if (!ContinueSearch(search_, batch_, {.visits = visits}, absl::Time()))
    return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());
  search_.BackUp(batch_);
  return absl::OkStatus();
}

Variation HubSearch::BestVariation() const {
  const search::Tree& tree = search_.tree();
  const search::Node* node = &tree.root();
  const float side = forced_.size() % 2 == 0 ? node->side() : -node->side();
  Variation best = {forced_, side * node->utility, node->proven};
  best.moves.push_back(search_.BestMove());

  const std::span<const search::Edge> open = tree.open_edges(*node);
  const auto first =
      std::ranges::find(open, best.moves.back(), &search::Edge::move);
  if (first == open.end()) return best;
  node = &tree.node(first->child);
  best.value = side * node->utility;
  while (node->open_count > 0) {
    const search::Edge& edge = MainEdge(tree, *node);
    best.moves.push_back(edge.move);
    node = &tree.node(edge.child);
  }
  // The network's first choice, where the search has gone no further.
  if (node->edge_count > 0) best.moves.push_back(tree.edges(*node)[0].move);
  return best;
}

bool HubSearch::ChoiceIsClear() const {
  const search::Tree& tree = search_.tree();
  return tree.root().open_count > 0 &&
         MainEdge(tree, tree.root()).move == search_.BestMove();
}

}  // namespace spar::engine
