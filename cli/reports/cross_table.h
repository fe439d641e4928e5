#ifndef SPAR_CLI_REPORTS_CROSS_TABLE_H_
#define SPAR_CLI_REPORTS_CROSS_TABLE_H_

#include <string>

#include "cli/reports/scoreboard.h"

namespace spar {

// A row for each player, strongest first: its joint rating, and its points
// against each of the others. Players are numbered as on the command line.
std::string FormatCrossTable(const Scoreboard& board);

}  // namespace spar

#endif  // SPAR_CLI_REPORTS_CROSS_TABLE_H_
