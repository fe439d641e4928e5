#ifndef SPAR_CLI_REPORTS_RUN_REPORT_H_
#define SPAR_CLI_REPORTS_RUN_REPORT_H_

#include <string>
#include <vector>

#include "proto/service.pb.h"

// A run's status in words.

namespace spar::cli {

// All that `spar status` shows.
std::string FormatStatus(const v1::RunStatus& status);

std::string FormatCandidate(const v1::CandidateStatus& candidate);

// A few short lines on a live run, with its rates since `before`.
std::vector<std::string> ProgressLines(const v1::RunStatus& before,
                                       const v1::RunStatus& now,
                                       double seconds_left);

// What a run has reached, and where its best network is.
std::string FormatResult(const v1::RunStatus& status);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_RUN_REPORT_H_
