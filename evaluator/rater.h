#ifndef SPAR_EVALUATOR_RATER_H_
#define SPAR_EVALUATOR_RATER_H_

#include <stop_token>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "evaluator/anchors.h"
#include "evaluator/fetched_networks.h"

namespace spar::evaluator {

inline constexpr absl::Duration kBaselinePairTime = absl::Seconds(20);

// Plays the learner's rating bouts on the calling thread until `stop`, as
// background work. It rests between them so as to use no more than `share` of
// one core. A bout that fails is reported to the learner, and is no error.
//
// A bout against a built-in anchor fails if it takes over `baseline_pair_time`
// a pair. Other anchors get longer, and so do slow networks.
absl::Status RunRater(const Workplace& place, const Anchors& anchors,
                      double share, const std::stop_token& stop,
                      absl::Duration baseline_pair_time = kBaselinePairTime);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_RATER_H_
