#ifndef SPAR_EXPERIMENTS_SWEEP_H_
#define SPAR_EXPERIMENTS_SWEEP_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/options.h"

namespace spar::experiments {

// The options of a run for each seed and each combination of the values that
// are varied, as KEY=A,B. All the settings have their first seed before any has
// its second. The runs are in `base.dir`, and seeds count from `base.seed`.
//
// A value that is listed again is a copy, with other seeds and a group of its
// own: it shows what a gap looks like where there is none.
absl::StatusOr<std::vector<learner::LearnerOptions>> PlanSweep(
    const learner::LearnerOptions& base, std::span<const std::string> varied,
    int seeds);

// Refuses bad settings, a parent that may move on between one run and the next,
// and a folder whose run was made otherwise.
absl::Status CheckSweepRun(const learner::LearnerOptions& run);

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_SWEEP_H_
