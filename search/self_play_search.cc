#include "search/self_play_search.h"

#include <algorithm>

namespace spar::search {

// A move that only a proof has singled out is worth learning.
std::vector<PolicyShare> TreeSelfPlay::PolicyTarget() {
  constexpr float kNegligibleShare = 1e-3F;
  if (tree().root().automatic && !tree().solved()) return {};
  const std::span<const float> policy = ImprovedPolicy();
  const std::span<const Edge> edges = tree().edges(tree().root());
  const float least = kNegligibleShare * std::ranges::max(policy);
  std::vector<PolicyShare> target;
  target.reserve(edges.size());
  float total = 0;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (policy[i] < least) continue;
    target.push_back(
        {.index = static_cast<uint16_t>(state().PolicyIndex(edges[i].move)),
         .share = policy[i]});
    total += policy[i];
  }
  for (PolicyShare& entry : target) entry.share /= total;
  return target;
}

}  // namespace spar::search
