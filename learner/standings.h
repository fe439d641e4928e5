#ifndef SPAR_LEARNER_STANDINGS_H_
#define SPAR_LEARNER_STANDINGS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "learner/ledger.h"
#include "learner/run_folder.h"
#include "proto/service.pb.h"

// What follows from a run's candidates, which are in order of number from 0.

namespace spar {

// The last one promoted, or 0.
int64_t BestNumber(std::span<const Candidate> candidates);

// Each one's Elo above number 0, fitted to all their matches at once.
std::vector<double> Ratings(std::span<const Candidate> candidates);

// Fills in the status's candidates, promotions, best, elo and history.
void DescribeStandings(std::span<const Candidate> candidates,
                       const RunFolder& folder, v1::RunStatus& status);

}  // namespace spar

#endif  // SPAR_LEARNER_STANDINGS_H_
