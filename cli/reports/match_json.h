#ifndef SPAR_CLI_REPORTS_MATCH_JSON_H_
#define SPAR_CLI_REPORTS_MATCH_JSON_H_

#include <string>

#include "cli/reports/scoreboard.h"

namespace spar::cli {

// A line of JSON for each two players who have met, and no other.
std::string FormatResultsJson(const Scoreboard& board);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_MATCH_JSON_H_
