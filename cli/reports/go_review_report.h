#ifndef SPAR_CLI_REPORTS_GO_REVIEW_REPORT_H_
#define SPAR_CLI_REPORTS_GO_REVIEW_REPORT_H_

#include <string>

#include "engine/analysis/review.h"
#include "games/record.h"

namespace spar::cli {

// Black's win rate and lead and the best moves for each turn, and then the
// largest mistakes.
std::string FormatGoReview(const Record& record, const engine::Review& review);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_GO_REVIEW_REPORT_H_
