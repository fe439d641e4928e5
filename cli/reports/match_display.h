#ifndef SPAR_CLI_REPORTS_MATCH_DISPLAY_H_
#define SPAR_CLI_REPORTS_MATCH_DISPLAY_H_

#include <string_view>

#include "absl/time/time.h"
#include "cli/reports/live_panel.h"
#include "cli/reports/match_report.h"

namespace spar::cli {

// Shows a match's progress on standard error: as a table that is redrawn in
// place on a terminal, and otherwise as plain lines.
class MatchDisplay {
 public:
  // How often to call Show.
  absl::Duration interval() const;
  // `footing` is one line.
  void Show(const Scoreboard& board, std::string_view footing);
  // Writes a line that stays, above the table.
  void Log(std::string_view line) { panel_.Log(line); }
  // Takes the table away.
  void Clear() { panel_.Show(""); }

 private:
  LivePanel panel_;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_MATCH_DISPLAY_H_
