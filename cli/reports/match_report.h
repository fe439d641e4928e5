#ifndef SPAR_CLI_REPORTS_MATCH_REPORT_H_
#define SPAR_CLI_REPORTS_MATCH_REPORT_H_

#include <string>

#include "cli/reports/scoreboard.h"

namespace spar::cli {

// One line: "40 games: +25 =1 -14, 63.8%, Elo +98 (-10 to +215)".
std::string FormatProgress(const Scoreboard& board,
                           const evaluator::Standing& standing);

// A few lines for each two players who have met, and after a tournament its
// cross table.
std::string FormatResults(const Scoreboard& board);

// A row for each player, strongest first: its joint rating, and its points
// against each of the others. Players are numbered as on the command line.
std::string FormatCrossTable(const Scoreboard& board);

// A line of JSON for each two players who have met, and no other.
std::string FormatResultsJson(const Scoreboard& board);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_MATCH_REPORT_H_
