#include "search/gumbel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "search/tree.h"

namespace spar::search {
namespace {

constexpr float kVisitOffset = 50;  // The paper's c_visit.

// Utilities are rescaled by their range at each node, but by no less than this,
// lest noise among equal moves be blown up into a sharp policy.
constexpr float kMinUtilityRange = 0.1F;

constexpr float kLowestBoost = -40;  // Keeps the weights clear of zero.

}  // namespace

GumbelSearch::GumbelSearch(std::shared_ptr<const Game> game, float value_scale,
                           uint64_t seed)
    : tree_(std::move(game), {.plausible_moves_only = true},
            DeriveSeed(seed, 0)),
      value_scale_(value_scale),
      random_(DeriveSeed(seed, 1)) {}

void GumbelSearch::Begin(const MoveBudget& budget) {
  budget_ = budget;
  candidates_.clear();
}

bool GumbelSearch::QueueLeaf(LeafBatch& batch) {
  const auto choose = [this](NodeId id) {
    return id == Tree::kRoot ? NextAtRoot() : ChooseBelowRoot(tree_.node(id));
  };
  if (!tree_.root_ready() &&
      tree_.Descend(batch, choose) == Tree::Descent::kQueued)
    return true;
  if (candidates_.empty()) DrawCandidates();
  while (simulations_left_ > 0) {
    if (tree_.Descend(batch, choose) == Tree::Descent::kQueued) return true;
  }
  return false;
}

void GumbelSearch::DrawCandidates() {
  for (const Edge& edge : tree_.edges(tree_.root())) {
    const float noise =
        budget_.noise > 0 ? budget_.noise * random_.Gumbel() : 0;
    candidates_.push_back(
        {.move = edge.move, .key = std::log(edge.prior) + noise, .edge = -1});
  }
  const int count =
      std::clamp(std::min(budget_.considered_moves, budget_.simulations), 1,
                 static_cast<int>(candidates_.size()));
  std::ranges::partial_sort(candidates_, candidates_.begin() + count,
                            std::greater(), &Candidate::key);
  candidates_.resize(count);
  for (Candidate& candidate : candidates_)
    candidate.edge = tree_.OpenAtRoot(candidate.move);

  // A forced move needs no search.
  simulations_left_ = tree_.root().edge_count > 1 ? budget_.simulations : 0;
  StartPhase();
}

// The phases that remain share the simulations that remain.
void GumbelSearch::StartPhase() {
  const auto count = static_cast<int>(candidates_.size());
  const auto phases = static_cast<int>(std::bit_width(candidates_.size() - 1));
  left_in_phase_ =
      phases <= 1 ? simulations_left_
                  : count * std::max(simulations_left_ / (phases * count), 1);
  next_candidate_ = 0;
}

int GumbelSearch::NextAtRoot() {
  if (left_in_phase_ == 0) {
    RankCandidates();
    candidates_.resize((candidates_.size() + 1) / 2);
    StartPhase();
  }
  --left_in_phase_;
  --simulations_left_;
  return candidates_[next_candidate_++ % candidates_.size()].edge;
}

void GumbelSearch::RankCandidates() {
  const Node& root = tree_.root();
  const Boost boost = BoostAt(root);
  std::ranges::sort(
      candidates_, std::greater(), [&](const Candidate& candidate) {
        return candidate.key +
               boost.Of(root,
                        tree_.node(tree_.edges(root)[candidate.edge].child));
      });
}

// The move whose share of the visits lags furthest behind the improved policy.
int GumbelSearch::ChooseBelowRoot(const Node& node) {
  if (node.open_count == 0) return 0;
  const std::span<const Edge> edges = tree_.edges(node);
  const Boost boost = BoostAt(node);
  const float closed_factor =
      std::exp(std::max(boost.OfUnvisited(), kLowestBoost));

  weights_.clear();
  float closed_priors = 1;
  float total = 0;
  for (const Edge& edge : tree_.open_edges(node)) {
    total += weights_.emplace_back(
        edge.prior * std::exp(boost.Of(node, tree_.node(edge.child))));
    closed_priors -= edge.prior;
  }
  total += std::max(closed_priors, 0.0F) * closed_factor;

  int best = node.open_count;
  float most_owed =
      best < node.edge_count ? edges[best].prior * closed_factor / total : -2;
  for (int i = 0; i < node.open_count; ++i) {
    const auto visits = static_cast<float>(tree_.node(edges[i].child).visits);
    const float owed =
        (weights_[i] / total) - (visits / static_cast<float>(node.visits));
    if (owed > most_owed) {
      most_owed = owed;
      best = i;
    }
  }
  return best;
}

GumbelSearch::Boost GumbelSearch::BoostAt(const Node& node) const {
  const float own = node.side() * node.own_utility;
  float lowest = own;
  float highest = own;
  float priors = 0;
  float weighted = 0;
  float visits = 0;
  float most_visits = 0;
  for (const Edge& edge : tree_.open_edges(node)) {
    const Node& child = tree_.node(edge.child);
    if (child.visits == 0) continue;
    const float utility = node.side() * child.utility;
    lowest = visits == 0 ? utility : std::min(lowest, utility);
    highest = visits == 0 ? utility : std::max(highest, utility);
    priors += edge.prior;
    weighted += edge.prior * utility;
    visits += static_cast<float>(child.visits);
    most_visits = std::max(most_visits, static_cast<float>(child.visits));
  }
  const float unvisited =
      visits == 0 ? own : (own + (visits * weighted / priors)) / (1 + visits);
  highest = std::max(highest, unvisited);
  const float range =
      std::max(highest - std::min(lowest, unvisited), kMinUtilityRange);
  return {.best = highest,
          .unvisited = unvisited,
          .slope = (kVisitOffset + most_visits) * value_scale_ / range};
}

float GumbelSearch::Boost::Of(const Node& parent, const Node& child) const {
  const float boost = child.visits == 0
                          ? OfUnvisited()
                          : slope * ((parent.side() * child.utility) - best);
  return std::max(boost, kLowestBoost);
}

Move GumbelSearch::ChosenMove() {
  RankCandidates();
  return candidates_.front().move;
}

std::span<const float> GumbelSearch::ImprovedPolicy() {
  const Node& root = tree_.root();
  const std::span<const Edge> edges = tree_.edges(root);
  const Boost boost = BoostAt(root);
  const float closed_factor =
      std::exp(std::max(boost.OfUnvisited(), kLowestBoost));

  weights_.clear();
  float total = 0;
  for (int i = 0; i < root.edge_count; ++i) {
    const float factor =
        i < root.open_count
            ? std::exp(boost.Of(root, tree_.node(edges[i].child)))
            : closed_factor;
    total += weights_.emplace_back(edges[i].prior * factor);
  }
  for (float& weight : weights_) weight /= total;
  return weights_;
}

Outcome GumbelSearch::Expected() {
  const std::span<const float> policy = ImprovedPolicy();
  const std::span<const Edge> open = tree_.open_edges(tree_.root());
  Outcome sum;
  float total = 0;
  for (size_t i = 0; i < open.size(); ++i) {
    const Node& child = tree_.node(open[i].child);
    if (child.visits == 0) continue;
    AddShare(child.outcome, policy[i], sum);
    total += policy[i];
  }
  if (total == 0) return tree_.root().outcome;
  Outcome mean;
  AddShare(sum, 1 / total, mean);
  return mean;
}

}  // namespace spar::search
