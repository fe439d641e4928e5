#include "search/root_moves.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <tuple>

namespace spar::search {
namespace {

std::vector<RootMove::Step> LineFrom(const Tree& tree, const Edge& first) {
  std::vector<RootMove::Step> line;
  for (const Edge* edge = &first;;) {
    const Node& node = tree.node(edge->child);
    line.push_back({edge->move, node.visits});
    const std::span<const Edge> open = tree.open_edges(node);
    if (open.empty()) return line;
    edge = &*std::ranges::max_element(open, {}, [&](const Edge& reply) {
      const Node& child = tree.node(reply.child);
      return std::tuple(tree.IsProvenWin(node, child),
                        !tree.IsProvenLoss(node, child), child.visits);
    });
  }
}

}  // namespace

std::vector<RootMove> RootMovesOf(const PuctSearch& search) {
  const Tree& tree = search.tree();
  const Node& root = tree.root();
  const TreeOptions& options = search.options().tree;
  const float floor = options.FloorAmong(root.edge_count);
  std::vector<RootMove> moves;
  float priors = 0;
  for (const Edge& edge : tree.edges(root)) {
    const bool open = moves.size() < root.open_count;
    const Node& node = open ? tree.node(edge.child) : root;
    moves.push_back(
        {.move = edge.move,
         .visits = open ? node.visits : 0,
         .prior = std::pow(std::max(edge.prior - floor, 0.0F),
                           options.policy_temperature),
         .outcome = MoversOutcome(tree, node),
         .utility = root.side() * node.utility,
         .line = open ? LineFrom(tree, edge)
                      : std::vector<RootMove::Step>{{edge.move, 0}}});
    priors += moves.back().prior;
  }
  for (RootMove& move : moves) move.prior /= priors;
  const Move best = search.BestMove();
  std::ranges::sort(moves, std::greater(), [&](const RootMove& move) {
    return std::tuple(move.move == best, move.visits, move.prior, move.move);
  });
  return moves;
}

Outcome MoversOutcome(const Tree& tree, const Node& node) {
  return tree.root().turn == Turn::kSecond
             ? Opposite(node.outcome, tree.game().encoding())
             : node.outcome;
}

}  // namespace spar::search
