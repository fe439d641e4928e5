#ifndef SPAR_CLI_REPORTS_COMPARISON_REPORT_H_
#define SPAR_CLI_REPORTS_COMPARISON_REPORT_H_

#include <string>

#include "experiments/comparison.h"

namespace spar::cli {

// A table with a row for each budget and setting, and what it comes to.
std::string FormatComparison(const experiments::Comparison& comparison,
                             int visits);

// The same as one line of JSON.
std::string FormatComparisonJson(const experiments::Comparison& comparison,
                                 int visits);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_COMPARISON_REPORT_H_
