#ifndef SPAR_CLI_REPORTS_RUN_REPORT_H_
#define SPAR_CLI_REPORTS_RUN_REPORT_H_

#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "cli/reports/live_panel.h"
#include "learner/learner.h"
#include "proto/service.pb.h"

// A run on the terminal.

namespace spar::cli {

// All that `spar status` shows.
std::string FormatStatus(const v1::RunStatus& status);

// What a run has reached, and where its best network is.
std::string FormatResult(const v1::RunStatus& status);

// Shows the learner's verdicts, warnings and progress until `stop`: the last in
// the panel on a terminal, and otherwise as a line every ten seconds.
absl::Status FollowRun(const learner::Learner& learner, LivePanel& panel,
                       const std::stop_token& stop);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_RUN_REPORT_H_
