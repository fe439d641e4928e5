#include "search/alphazero.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

namespace spar::search {
namespace {

void Normalise(std::span<float> weights) {
  const float total = std::reduce(weights.begin(), weights.end());
  for (float& weight : weights) weight /= total;
}

}  // namespace

AlphaZeroSearch::AlphaZeroSearch(std::shared_ptr<const Game> game,
                                 const AlphaZeroOptions& options, uint64_t seed)
    : options_(options),
      puct_(std::move(game),
            {.exploration = options.cpuct,
             .first_play_value = 0,
             .tree = {.plausible_moves_only = true}},
            DeriveSeed(seed, 0)),
      random_(DeriveSeed(seed, 1)) {}

void AlphaZeroSearch::Reset(const State& state) {
  puct_.Reset(state);
  moves_played_ = 0;
}

void AlphaZeroSearch::Advance(Move move) {
  puct_.Advance(move);
  ++moves_played_;
}

void AlphaZeroSearch::Begin(const MoveBudget& budget) {
  budget_ = budget;
  last_visit_.reset();
}

bool AlphaZeroSearch::QueueLeaf(LeafBatch& batch) {
  while (tree().queued() == 0) {
    const Node& root = tree().root();
    if (!last_visit_ && root.visits > 0) {
      // A forced move needs no search.
      const int simulations = root.edge_count > 1 ? budget_.simulations : 0;
      last_visit_ = root.visits + simulations;
      if (simulations > 0 && budget_.noise > 0) AddNoise();
    }
    const int visits = last_visit_.value_or(1);
    if (puct_.Done(visits)) return false;
    puct_.QueueLeaves(batch, visits, /*max_leaves=*/1);
  }
  return true;
}

void AlphaZeroSearch::AddNoise() {
  weights_.resize(tree().root().edge_count);
  std::gamma_distribution<float> gamma(options_.noise_concentration /
                                       static_cast<float>(weights_.size()));
  for (float& weight : weights_)
    weight = std::max(gamma(random_), std::numeric_limits<float>::min());
  Normalise(weights_);
  puct_.AddNoiseAtRoot(weights_, options_.noise_share);
}

std::span<const float> AlphaZeroSearch::ImprovedPolicy() {
  const Node& root = tree().root();
  const std::span<const Edge> edges = tree().edges(root);
  weights_.assign(edges.size(), 0);
  if (root.proven) {  // The search ended there, whatever the visits were.
    weights_[std::ranges::find(edges, puct_.BestMove(), &Edge::move) -
             edges.begin()] = 1;
  } else if (budget_.simulations == 0) {
    std::ranges::transform(edges, weights_.begin(), &Edge::prior);
  } else {
    for (int i = 0; i < root.open_count; ++i)
      weights_[i] = static_cast<float>(tree().node(edges[i].child).visits);
  }
  Normalise(weights_);
  return weights_;
}

// The largest of the logarithms plus Gumbel noise is a draw from the policy.
Move AlphaZeroSearch::ChosenMove() {
  const bool drawn =
      budget_.simulations == 0 || moves_played_ < options_.sampled_moves;
  const float temperature = drawn ? budget_.noise : 0;
  ImprovedPolicy();
  for (float& weight : weights_)
    weight = std::log(weight) + (temperature * random_.Gumbel());
  const auto chosen = std::ranges::max_element(weights_) - weights_.begin();
  return tree().edges(tree().root())[chosen].move;
}

}  // namespace spar::search
