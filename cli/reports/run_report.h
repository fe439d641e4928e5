#ifndef SPAR_CLI_REPORTS_RUN_REPORT_H_
#define SPAR_CLI_REPORTS_RUN_REPORT_H_

#include <string>
#include <string_view>
#include <vector>

#include "proto/service.pb.h"

// A run's ratings in words.

namespace spar::cli {

// As "+412 ± 80", with "or more" after a sweep.
std::string FormatGap(const v1::EloGap& gap);

// A table of the run's rated networks and its anchors, with a bar for each and
// the notes that it needs.
std::vector<std::string> CurveLines(const v1::RunStatus& status);

// One line for each anchor that is not being played as it should be.
std::vector<std::string> AnchorTroubles(const v1::RunStatus& status);

// A run's status in words.

// As "4:05" or "26:04:05".
std::string FormatClock(double seconds);

int CountWorkers(const v1::RunStatus& status, v1::Role role);

std::string FormatLosses(const v1::MeanLosses& losses);
std::string FormatCandidate(const v1::CandidateStatus& candidate);
std::string FormatGate(const v1::RunStatus& status);
std::string FormatStall(const v1::Stall& stall);
// As "no actors".
std::string_view HoldupName(v1::Stall::Cause cause);
std::string FormatHoldup(const v1::Stall& holdup);
std::string_view RoleName(v1::Role role);
std::string FormatWorker(const v1::WorkerStatus& worker);

// A few short lines on a live run, with its rates since `before`.
std::vector<std::string> ProgressLines(const v1::RunStatus& before,
                                       const v1::RunStatus& now,
                                       double seconds_left);

// What a run has reached, and where its best network is.
std::string FormatResult(const v1::RunStatus& status);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_RUN_REPORT_H_
