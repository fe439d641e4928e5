#include "search/tree.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "absl/log/check.h"

namespace spar::search {
namespace {

// No prior is less than e to this power times the highest, so that logarithms
// stay finite and arithmetic stays clear of denormal numbers.
constexpr float kLowestLogit = -30;

void AddVisit(Node& node, const Outcome& outcome, float utility) {
  const float weight = 1 / static_cast<float>(++node.visits);
  if (node.proven) return;
  node.utility += weight * (utility - node.utility);
  node.outcome.score += weight * (outcome.score - node.outcome.score);
  for (int i = 0; i < kMaxOutcomes; ++i) {
    node.outcome.chances[i] +=
        weight * (outcome.chances[i] - node.outcome.chances[i]);
  }
}

void Prove(Node& node, const Outcome& outcome, float utility) {
  node.proven = true;
  node.outcome = outcome;
  node.utility = utility;
}

}  // namespace

Tree::Tree(std::shared_ptr<const Game> game, const TreeOptions& options,
           uint64_t seed)
    : game_(std::move(game)),
      options_(options),
      random_(seed),
      root_state_(game_->Start()),
      walker_(game_->Start()),
      moves_(game_->max_legal_moves()),
      nodes_(1) {
  ListPerfectMoves();
}

void Tree::Reset(const State& state, MoveFilter filter) {
  root_state_->CopyFrom(state);
  filter_ = std::move(filter);
  nodes_.assign(1, Node{});
  edges_.clear();
  queued_.clear();
  bias_ = {};
  ListPerfectMoves();
}

void Tree::Advance(Move move) {
  CHECK(queued_.empty() && !filter_);
  root_state_->Play(move);
  bias_.Fade();
  ListPerfectMoves();
  const std::span<const Edge> open = open_edges(root());
  const auto played = std::ranges::find(open, move, &Edge::move);
  if (played != open.end() && nodes_[played->child].edge_count > 0 &&
      !solved()) {
    KeepSubtree(played->child);
  } else {
    nodes_.assign(1, Node{});
    edges_.clear();
  }
}

void Tree::ListPerfectMoves() {
  const std::span<const Move> moves = root_state_->PerfectMoves(moves_);
  perfect_moves_.assign(moves.begin(), moves.end());
}

void Tree::KeepSubtree(NodeId top) {
  spare_nodes_.assign(1, nodes_[top]);
  spare_nodes_[kRoot].parent = -1;
  spare_edges_.clear();
  for (NodeId id = 0; id < std::ssize(spare_nodes_); ++id) {
    const std::span<const Edge> old_edges = edges(spare_nodes_[id]);
    const auto first = static_cast<int32_t>(spare_edges_.size());
    spare_nodes_[id].first_edge = first;
    spare_edges_.insert(spare_edges_.end(), old_edges.begin(), old_edges.end());
    for (Edge& edge :
         std::span(spare_edges_).subspan(first, spare_nodes_[id].open_count)) {
      spare_nodes_.push_back(nodes_[edge.child]);
      spare_nodes_.back().parent = id;
      edge.child = static_cast<NodeId>(spare_nodes_.size() - 1);
    }
  }
  nodes_.swap(spare_nodes_);
  edges_.swap(spare_edges_);
}

Tree::Descent Tree::Descend(LeafBatch& batch,
                            absl::FunctionRef<int(NodeId)> choose) {
  walker_->CopyFrom(*root_state_);
  NodeId id = kRoot;
  while (true) {
    if (nodes_[id].edge_count == 0 && !SettleWithoutNetwork(id)) {
      ListEdges(id);
      if (!nodes_[id].automatic) break;
    }
    const Node& node = nodes_[id];
    if (node.proven && (id != kRoot || node.edge_count == 0)) {
      Propagate(id, node.outcome);
      return Descent::kFinished;
    }
    if (node.visits == 0 && !node.automatic) return Descent::kCollided;

    const int index = node.automatic ? ChooseRoll(node) : choose(id);
    if (index == node.open_count) Open(id, index);
    const Edge& edge = MutableEdges(id)[index];
    walker_->Play(edge.move);
    id = edge.child;
  }

  queued_.push_back({.node = id, .slot = Queue(id, batch)});
  for (; id >= 0; id = nodes_[id].parent) ++nodes_[id].in_flight;
  return Descent::kQueued;
}

// The root must have edges to choose from, even where its result is known.
bool Tree::SettleWithoutNetwork(NodeId id) {
  Node& node = nodes_[id];
  if (node.proven) return true;
  node.turn = walker_->turn();
  const bool over = node.turn == Turn::kOver;
  if (id == kRoot && !over && !solved()) return false;
  const std::optional<Outcome> result = KnownResult(*walker_);
  if (!result) return false;
  Prove(node, *result, game_->Utility(*result));
  return over || id != kRoot;
}

// Without a policy, even a forced move has its position scored: the network
// knows the mean over the next rolls, of which a walk would see only one.
void Tree::ListEdges(NodeId id) {
  std::span<Move> moves = options_.plausible_moves_only
                              ? walker_->PlausibleMoves(moves_)
                              : walker_->LegalMoves(moves_);
  if (options_.plausible_moves_only && id == kRoot && solved())
    moves = perfect_moves_;
  if (filter_) moves = Filtered(id, moves);
  Node& node = nodes_[id];
  node.first_edge = static_cast<int32_t>(edges_.size());
  node.edge_count = moves.size();
  node.automatic =
      node.turn == Turn::kChance || (moves.size() == 1 && has_policy());
  for (const Move move : moves)
    edges_.push_back({move, node.automatic ? walker_->Chance(move) : 0, -1});
  if (node.automatic) BringUpNext(id);
}

std::span<Move> Tree::Filtered(NodeId id, std::span<Move> moves) const {
  int ply = 0;
  for (NodeId above = id; above != kRoot; above = nodes_[above].parent) ++ply;
  const auto refused = std::ranges::partition(
      moves, [&](Move move) { return filter_(nodes_[id].turn, ply, move); });
  const size_t allowed = moves.size() - refused.size();
  return allowed == 0 ? moves : moves.first(allowed);
}

// Until ReadLogits, each edge holds its policy index in place of a child, or
// without a policy the slot of the position after it.
int Tree::Queue(NodeId id, LeafBatch& batch) {
  for (Edge& edge : MutableEdges(id)) {
    edge.child = has_policy() ? walker_->PolicyIndex(edge.move)
                              : batch.AddAfter(*walker_, edge.move);
  }
  if (!has_policy()) return 0;
  return batch.Add(*walker_,
                   random_.Below(static_cast<int>(game_->symmetries().size())));
}

// Puts the logits in place of the priors, and returns what the leaf is worth.
Outcome Tree::ReadLogits(const QueuedLeaf& leaf, const LeafBatch& batch) {
  const std::span<Edge> edges = MutableEdges(leaf.node);
  if (has_policy()) {
    for (Edge& edge : edges) edge.prior = batch.logit(leaf.slot, edge.child);
    return batch.outcome(leaf.slot);
  }
  const float scale = nodes_[leaf.node].side() * kLogitsPerUtility;
  for (Edge& edge : edges)
    edge.prior = scale * game_->Utility(batch.outcome(edge.child));
  return batch.outcome(std::ranges::max(edges, {}, &Edge::prior).child);
}

void Tree::SetPriors(NodeId id) {
  const std::span<Edge> edges = MutableEdges(id);
  const float highest = std::ranges::max(edges, {}, &Edge::prior).prior;
  const float sharpness = 1 / options_.policy_temperature;
  float total = 0;
  for (Edge& edge : edges) {
    total += edge.prior =
        std::exp(std::max((edge.prior - highest) * sharpness, kLowestLogit));
  }
  const int count = nodes_[id].edge_count;
  const float floor = options_.FloorAmong(count);
  const float scale = (1 - (floor * count)) / total;
  for (Edge& edge : edges) edge.prior = (edge.prior * scale) + floor;
  BringUpNext(id);
}

void Tree::BackUp(const LeafBatch& batch) {
  BackUp(batch, queued_);
  queued_.clear();
}

void Tree::BackUp(const LeafBatch& batch, std::span<const QueuedLeaf> leaves) {
  for (const QueuedLeaf& leaf : leaves) {
    for (NodeId id = leaf.node; id >= 0; id = nodes_[id].parent)
      --nodes_[id].in_flight;
    const Outcome outcome = ReadLogits(leaf, batch);
    SetPriors(leaf.node);
    Propagate(leaf.node, outcome);
  }
}

void Tree::Propagate(NodeId leaf, const Outcome outcome) {
  nodes_[leaf].own_utility = game_->Utility(outcome);
  const float utility = CorrectedUtility(nodes_[leaf]);
  AddVisit(nodes_[leaf], outcome, utility);
  for (NodeId child = leaf; child != kRoot; child = nodes_[child].parent) {
    Node& parent = nodes_[nodes_[child].parent];
    if (options_.bias_correction > 0 && !parent.automatic) {
      bias_.Observe(parent.last_moves, utility - parent.own_utility,
                    parent.visits);
    }
    AddVisit(parent, outcome, utility);
    if (options_.greed > 0 && !parent.proven)
      parent.utility = WeightedUtility(parent);
    if (nodes_[child].proven && !parent.proven)
      TryToProve(parent, nodes_[child]);
  }
}

float Tree::CorrectedUtility(const Node& node) const {
  if (node.proven || options_.bias_correction == 0) return node.own_utility;
  return node.own_utility +
         (options_.bias_correction * bias_.Of(node.last_moves));
}

// Nobody chooses a roll, so bad ones count in full.
float Tree::WeightedUtility(const Node& node) const {
  const float greed = node.automatic ? 0 : options_.greed;
  float weights = 0;
  float sum = 0;
  for (const Edge& edge : open_edges(node)) {
    const Node& child = nodes_[edge.child];
    const float shortfall =
        std::max(node.side() * (node.utility - child.utility), 0.0F);
    const float weight =
        static_cast<float>(child.visits) * std::exp(-greed * shortfall);
    weights += weight;
    sum += weight * child.utility;
  }
  if (node.automatic) return sum / weights;
  return std::lerp(sum / weights, CorrectedUtility(node),
                   1 / static_cast<float>(node.visits));
}

// One winning move proves a node. Otherwise all its edges must be proven.
void Tree::TryToProve(Node& node, const Node& child) {
  if (node.turn != Turn::kChance && IsProvenWin(node, child)) {
    Prove(node, child.outcome, child.utility);
    return;
  }
  if (node.open_count < node.edge_count) return;
  const Node* best = &child;
  Outcome mean;
  float mean_utility = 0;
  for (const Edge& edge : edges(node)) {
    const Node& other = nodes_[edge.child];
    if (!other.proven) return;
    if (node.side() * other.utility > node.side() * best->utility)
      best = &other;
    AddShare(other.outcome, edge.prior, mean);
    mean_utility += edge.prior * other.utility;
  }
  if (node.turn == Turn::kChance) {
    Prove(node, mean, mean_utility);
  } else {
    Prove(node, best->outcome, best->utility);
  }
}

bool Tree::IsProvenWin(const Node& parent, const Node& child) const {
  const int best =
      parent.turn == Turn::kFirst ? 0 : game_->encoding().outcomes - 1;
  return child.proven && child.outcome.chances[best] == 1;
}

bool Tree::IsProvenLoss(const Node& parent, const Node& child) const {
  const int worst =
      parent.turn == Turn::kFirst ? game_->encoding().outcomes - 1 : 0;
  return child.proven && child.outcome.chances[worst] == 1;
}

// The roll that is furthest behind its fair share of the visits, so that the
// node's mean tends to the weighted mean over the rolls.
int Tree::ChooseRoll(const Node& node) const {
  const auto total = static_cast<float>(node.visits + node.in_flight + 1);
  const std::span<const Edge> rolls = edges(node);
  int best = node.open_count;
  float most_owed = best < node.edge_count
                        ? rolls[best].prior * total
                        : std::numeric_limits<float>::lowest();
  for (int i = 0; i < node.open_count; ++i) {
    const Node& child = nodes_[rolls[i].child];
    const float owed = (rolls[i].prior * total) -
                       static_cast<float>(child.visits + child.in_flight);
    if (owed > most_owed) {
      most_owed = owed;
      best = i;
    }
  }
  return best;
}

int Tree::OpenAtRoot(Move move) {
  const std::span<const Edge> all = edges(root());
  const auto index =
      static_cast<int>(std::ranges::find(all, move, &Edge::move) - all.begin());
  if (index < root().open_count) return index;
  Open(kRoot, index);
  return root().open_count - 1;
}

void Tree::AddNoiseAtRoot(std::span<const float> noise, float share) {
  const std::span<Edge> edges = MutableEdges(kRoot);
  for (size_t i = 0; i < edges.size(); ++i)
    edges[i].prior = std::lerp(edges[i].prior, noise[i], share);
  BringUpNext(kRoot);
}

void Tree::Open(NodeId id, int index) {
  const std::span<Edge> edges = MutableEdges(id);
  Edge& opened = edges[nodes_[id].open_count++];
  std::swap(opened, edges[index]);
  opened.child = static_cast<NodeId>(nodes_.size());
  const uint64_t hash =
      Scramble(Scramble(opened.move) + static_cast<int>(nodes_[id].turn));
  const ValueBias::Kind last_moves =
      (nodes_[id].last_moves << 16) | static_cast<uint16_t>(hash);
  Node& child = nodes_.emplace_back();
  child.parent = id;
  child.last_moves = last_moves;
  BringUpNext(id);
}

// The likeliest move, or a roll that is drawn by its chance. Were it always the
// same roll, every new leaf would be judged after that one, and a walk through
// rolls that leave no choice might never end.
void Tree::BringUpNext(NodeId id) {
  const std::span<Edge> closed =
      MutableEdges(id).subspan(nodes_[id].open_count);
  if (closed.empty()) return;
  auto next = closed.begin();
  if (nodes_[id].turn == Turn::kChance) {
    float left = 0;
    for (const Edge& roll : closed) left += roll.prior;
    left *= random_.Uniform();
    while (next + 1 != closed.end() && left > next->prior)
      left -= (next++)->prior;
  } else {
    next = std::ranges::max_element(closed, {}, &Edge::prior);
  }
  std::swap(closed.front(), *next);
}

std::span<Edge> Tree::MutableEdges(NodeId id) {
  return std::span(edges_).subspan(nodes_[id].first_edge,
                                   nodes_[id].edge_count);
}

}  // namespace spar::search
