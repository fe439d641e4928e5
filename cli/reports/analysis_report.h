#ifndef SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_
#define SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_

#include <string>

#include "engine/analysis/analysis.h"
#include "engine/analysis/review.h"
#include "games/record.h"

namespace spar::cli {

// The value, and a table of the best moves.
std::string FormatAnalysis(const engine::Analysis& analysis);
// One line, with every move.
std::string FormatAnalysisJson(const engine::Analysis& analysis);

// A line that counts one side's faults.
std::string FormatFaults(const engine::Review& review, Turn side,
                         const std::string& player);
// A line for each move, and each player's count of faults.
std::string FormatReview(const Record& record, const engine::Review& review);
// A line for each position, the last included.
std::string FormatReviewJson(const Record& record,
                             const engine::Review& review);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_
