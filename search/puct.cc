#include "search/puct.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

namespace spar::search {
namespace {

// Bounds the descents of one call that end without queueing a leaf.
constexpr int kMaxDescentsPerLeaf = 16;

constexpr int64_t kTrustedVisitRatio = 6;

}  // namespace

PuctSearch::PuctSearch(std::shared_ptr<const Game> game,
                       const PuctOptions& options, uint64_t seed)
    : options_(options), tree_(std::move(game), options.tree, seed) {}

bool PuctSearch::Done(int visits) const {
  const Node& root = tree_.root();
  if (root.visits == 0) return false;
  if (root.edge_count == 1 && !options_.search_forced) return true;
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
  const float untried =
      (node.side() * node.utility) -
      (options_.first_play_reduction * std::sqrt(tried_priors));
  return untried + (reach * edges[node.open_count].prior) > best_urgency
             ? node.open_count
             : best;
}

Move PuctSearch::BestMove() const {
  const Node& root = tree_.root();
  const std::optional<Move> win = state().WinningMove();
  if (win && std::ranges::count(tree_.edges(root), *win, &Edge::move) > 0)
    return *win;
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

}  // namespace spar::search
