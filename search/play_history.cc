#include "search/play_history.h"

#include <algorithm>
#include <limits>

namespace spar::search {
namespace {

constexpr float kFarBehind = 0.06F;

}  // namespace

// The plays that led may now be blocked, so it goes by the best that are left.
std::span<Move> PlayHistory::Promising(const State& state,
                                       std::span<Move> plays) const {
  float least = std::numeric_limits<float>::max();
  for (const Move play : plays) {
    if (const auto known = deficits_.find(play); known != deficits_.end())
      least = std::min(least, known->second);
  }
  const auto hopeless = std::ranges::remove_if(plays, [&](Move play) {
    const auto known = deficits_.find(play);
    return known != deficits_.end() && known->second > least + kFarBehind &&
           !state.Hits(play);
  });
  return plays.first(plays.size() - hopeless.size());
}

void PlayHistory::Record(const State& state, std::span<const Scored> plays) {
  float best = std::numeric_limits<float>::lowest();
  for (const auto [play, utility] : plays) {
    if (utility > best && !state.Hits(play)) best = utility;
  }
  for (const auto [play, utility] : plays) {
    if (state.Hits(play)) continue;
    float& deficit = deficits_.try_emplace(play, best - utility).first->second;
    deficit = std::min(deficit, best - utility);
  }
}

}  // namespace spar::search
