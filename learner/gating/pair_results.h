#ifndef SPAR_LEARNER_GATING_PAIR_RESULTS_H_
#define SPAR_LEARNER_GATING_PAIR_RESULTS_H_

#include "absl/status/status.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Refuses results that no pair of games can have.
absl::Status CheckResults(
    const google::protobuf::RepeatedPtrField<v1::PairResult>& results);

// Where a pair stands in PairCounts.
inline int BinOf(const v1::PairResult& result) {
  return result.as_first() + result.as_second() + 2;
}

// Its points less luck where it has them, and otherwise 1 for a win and -1 for
// a loss.
inline double PointsPerGame(const v1::PairResult& result) {
  return result.has_points() ? result.points()
                             : (result.as_first() + result.as_second()) / 2.0;
}

}  // namespace spar::learner

#endif  // SPAR_LEARNER_GATING_PAIR_RESULTS_H_
