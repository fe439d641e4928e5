#ifndef SPAR_CLI_REPORTS_RUN_DISPLAY_H_
#define SPAR_CLI_REPORTS_RUN_DISPLAY_H_

#include <stop_token>

#include "absl/status/status.h"
#include "cli/reports/live_panel.h"
#include "learner/learner.h"

namespace spar::cli {

// Shows the learner's verdicts, warnings and progress until `stop`: the last in
// the panel on a terminal, and otherwise as a line every ten seconds.
absl::Status FollowRun(const learner::Learner& learner, LivePanel& panel,
                       const std::stop_token& stop);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_RUN_DISPLAY_H_
