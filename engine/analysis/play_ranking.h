#ifndef SPAR_ENGINE_ANALYSIS_PLAY_RANKING_H_
#define SPAR_ENGINE_ANALYSIS_PLAY_RANKING_H_

#include <optional>

#include "absl/status/statusor.h"
#include "engine/analysis/ranking.h"
#include "games/game.h"

namespace spar {

// RankMoves for a game of dice. `played` is searched as deep as the first
// choice, and takes its place if it then proves better.
absl::StatusOr<Ranking> RankPlays(const Analyst& analyst, const State& state,
                                  std::optional<Move> played);

// For the side about to throw: the mean value of the best play of each throw.
absl::StatusOr<float> ValueBeforeThrow(const Analyst& analyst,
                                       const State& state);

}  // namespace spar

#endif  // SPAR_ENGINE_ANALYSIS_PLAY_RANKING_H_
