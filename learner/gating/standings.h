#ifndef SPAR_LEARNER_GATING_STANDINGS_H_
#define SPAR_LEARNER_GATING_STANDINGS_H_

#include <cstdint>
#include <span>

#include "learner/ratings/run_ratings.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"

// What follows from a run's candidates, which are in order of number from 0.

namespace spar::learner {

// The last one promoted, or 0.
int64_t BestNumber(std::span<const Candidate> candidates);

// Fills in the status's candidates, promotions, best and history.
void DescribeStandings(std::span<const Candidate> candidates,
                       const RunFolder& folder, v1::RunStatus& status);

// Adds the ratings to that: of the best, the history, the curve and the
// config's anchors.
void DescribeRatings(const RunRatings& ratings, const v1::RatingConfig& config,
                     v1::RunStatus& status);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_GATING_STANDINGS_H_
