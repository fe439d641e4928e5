#ifndef SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_
#define SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "proto/service.pb.h"
#include "rating/elo.h"
#include "rating/points.h"

namespace spar::learner {

// Where a run stands.
struct RunCounters {
  double seconds = 0;
  int64_t games = 0;
  int64_t steps = 0;
  double flops = 0;
};

// A stored network and its match at the gate. Number 0, with which the run
// began, has no match.
struct Candidate {
  int64_t number = 0;
  RunCounters stored_at;

  int64_t match_id = 0;
  int64_t opponent = 0;
  uint64_t seed = 0;
  rating::PairCounts pairs = {};  // Without the repeats, as the points are.
  rating::PointSums points = {};  // Empty unless the game is played for points.
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;

  bool promoted() const { return verdict == v1::VERDICT_PROMOTED; }

  // Points less luck say far more than the count of wins.
  rating::PointSums lead() const {
    return points.pairs > 0 ? points : rating::PointsOf(pairs);
  }
  rating::EloEstimate estimate() const {
    constexpr rating::Stopping kStopping = rating::Stopping::kBySequentialTest;
    return points.pairs > 0 ? rating::EstimateElo(points, kStopping)
                            : rating::EstimateElo(pairs, kStopping);
  }
};

inline std::string_view VerdictName(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_PROMOTED) return "promoted";
  if (verdict == v1::VERDICT_REJECTED) return "rejected";
  return verdict == v1::VERDICT_SKIPPED ? "skipped" : "open";
}

// The last one promoted, or 0.
inline int64_t BestNumber(std::span<const Candidate> candidates) {
  const auto best = std::ranges::find_if(candidates.rbegin(), candidates.rend(),
                                         &Candidate::promoted);
  return best == candidates.rend() ? 0 : best->number;
}

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_
