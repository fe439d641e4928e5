#ifndef SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_
#define SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_

#include <cstdint>

#include "proto/service.pb.h"
#include "rating/elo.h"
#include "rating/points.h"

namespace spar {

// Where a run stands.
struct Milestone {
  double seconds = 0;
  int64_t games = 0;
  int64_t steps = 0;
};

// A stored network and its match at the gate. Number 0, with which the run
// began, has no match.
struct Candidate {
  int64_t number = 0;
  Milestone stored_at;

  int64_t match_id = 0;
  int64_t opponent = 0;
  uint64_t seed = 0;
  PairCounts pairs = {};  // Without the repeats, as the points are.
  PointSums points = {};  // Empty unless the game is played for points.
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;

  bool promoted() const { return verdict == v1::VERDICT_PROMOTED; }

  // Points less luck say far more than the count of wins.
  PointSums lead() const { return points.pairs > 0 ? points : PointsOf(pairs); }
  EloEstimate estimate() const {
    constexpr Stopping kStopping = Stopping::kBySequentialTest;
    return points.pairs > 0 ? EstimateElo(points, kStopping)
                            : EstimateElo(pairs, kStopping);
  }
};

}  // namespace spar

#endif  // SPAR_LEARNER_STORAGE_DATABASE_CANDIDATE_H_
