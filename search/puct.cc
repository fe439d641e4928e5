#include "search/puct.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

namespace spar::search {
namespace {

// Bounds the descents of one call that end without queueing a leaf.
constexpr int kMaxDescentsPerLeaf = 16;

constexpr int64_t kTrustedVisitRatio = 6;

// Follows the best play after an open edge of the root.
void TraceLine(const Tree& tree, const Edge& first, RootMove& move) {
  const Node* node = &tree.node(first.child);
  while (node->open_count > 0) {
    const Edge best =
        std::ranges::max(tree.open_edges(*node), {}, [&](const Edge& reply) {
          const Node& child = tree.node(reply.child);
          return std::tuple(tree.IsProvenWin(*node, child),
                            !tree.IsProvenLoss(*node, child), child.visits);
        });
    node = &tree.node(best.child);
    move.line.push_back({best.move, node->visits});
  }
  if (node->edge_count > 0 && node->visits > 0)
    move.guess = tree.edges(*node).front().move;
}

}  // namespace

PuctSearch::PuctSearch(std::shared_ptr<const Game> game,
                       const PuctOptions& options, uint64_t seed)
    : options_(options), tree_(std::move(game), options.tree, seed) {}

bool PuctSearch::Done(int visits) const {
  const Node& root = tree_.root();
  if (root.visits == 0) return false;
  return root.visits >= visits || root.proven ||
         tree_.bytes() >= options_.max_tree_bytes;
}

void PuctSearch::QueueLeaves(LeafBatch& batch, int visits, int max_leaves) {
  for (int i = 0; i < kMaxDescentsPerLeaf * max_leaves; ++i) {
    if (tree_.queued() >= max_leaves || Done(visits - tree_.queued())) return;
    const Tree::Descent descent =
        tree_.Descend(batch, [this](NodeId id) { return Choose(id); });
    if (descent == Tree::Descent::kCollided) return;
  }
}

int PuctSearch::Choose(NodeId id) const {
  const Node& node = tree_.node(id);
  const std::span<const Edge> edges = tree_.edges(node);
  const float reach =
      options_.exploration *
      std::sqrt(static_cast<float>(node.visits + node.in_flight));

  int best = node.open_count;
  float best_urgency = std::numeric_limits<float>::lowest();
  float tried_priors = 0;
  for (int i = 0; i < node.open_count; ++i) {
    const Node& child = tree_.node(edges[i].child);
    tried_priors += edges[i].prior;
    // Were all moves lost, this node would be proven and not searched.
    if (tree_.IsProvenLoss(node, child)) continue;
    // Each leaf in flight counts as a loss for now.
    const auto visits = static_cast<float>(child.visits);
    const auto in_flight = static_cast<float>(child.in_flight);
    const float utility = ((node.side() * child.utility * visits) - in_flight) /
                          std::max(visits + in_flight, 1.0F);
    const float urgency =
        utility + (reach * edges[i].prior / (1 + visits + in_flight));
    if (urgency > best_urgency) {
      best_urgency = urgency;
      best = i;
    }
  }
  if (node.open_count == node.edge_count) return best;
  const float untried = options_.first_play_value.value_or(
      (node.side() * node.utility) -
      (options_.first_play_reduction * std::sqrt(tried_priors)));
  return untried + (reach * edges[node.open_count].prior) > best_urgency
             ? node.open_count
             : best;
}

Move PuctSearch::BestMove() const {
  const Node& root = tree_.root();
  const Edge* likeliest_perfect = nullptr;
  for (const Edge& edge : tree_.edges(root)) {
    if (std::ranges::count(tree_.perfect_moves(), edge.move) > 0 &&
        (likeliest_perfect == nullptr || edge.prior > likeliest_perfect->prior))
      likeliest_perfect = &edge;
  }
  if (likeliest_perfect != nullptr) return likeliest_perfect->move;
  const std::span<const Edge> open = tree_.open_edges(root);
  if (open.empty()) return tree_.edges(root).front().move;

  int most_visits = 0;
  for (const Edge& edge : open)
    most_visits = std::max(most_visits, tree_.node(edge.child).visits);

  // Once the root is proven, visits say nothing that the utilities do not.
  const auto merit = [&](const Edge& edge) {
    const Node& child = tree_.node(edge.child);
    const bool trusted =
        root.proven || child.visits * kTrustedVisitRatio >= most_visits;
    const float doubt =
        root.proven
            ? 0
            : options_.caution / std::sqrt(static_cast<float>(child.visits));
    return std::tuple(tree_.IsProvenWin(root, child),
                      !tree_.IsProvenLoss(root, child), trusted,
                      (root.side() * child.utility) - doubt);
  };
  return std::ranges::max_element(open, {}, merit)->move;
}

std::vector<RootMove> PuctSearch::RootMoves() const {
  const Node& root = tree_.root();
  const float floor = options_.tree.FloorAmong(root.edge_count);
  std::vector<RootMove> moves;
  float priors = 0;
  for (const Edge& edge : tree_.edges(root)) {
    const bool open = moves.size() < root.open_count;
    const Node& node = open ? tree_.node(edge.child) : root;
    const int visits = open ? node.visits : 0;
    moves.push_back(
        {.move = edge.move,
         .visits = visits,
         .prior = std::pow(std::max(edge.prior - floor, 0.0F),
                           options_.tree.policy_temperature),
         .outcome = OutcomeFor(root.turn, node.outcome, tree_.game()),
         .utility = root.side() * node.utility,
         .proven = open && node.proven,
         .proven_loss = open && tree_.IsProvenLoss(root, node),
         .line = {{edge.move, visits}}});
    if (open) TraceLine(tree_, edge, moves.back());
    priors += moves.back().prior;
  }
  for (RootMove& move : moves) move.prior /= priors;
  const Move best = BestMove();
  std::ranges::stable_sort(moves, std::greater(), [&](const RootMove& move) {
    return std::tuple(move.move == best, move.visits, move.prior);
  });
  return moves;
}

}  // namespace spar::search
