#ifndef SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_
#define SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_

#include <fstream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "engine/analysis/analysis.h"
#include "engine/analysis/review.h"
#include "games/record.h"

// What `spar analyse` writes.

namespace spar::cli {

// The value, and a table of the best moves.
std::string FormatAnalysis(const engine::Analysis& analysis);
// One line, with every move.
std::string FormatAnalysisJson(const engine::Analysis& analysis);

// A line for each move, and each player's count of faults.
std::string FormatReview(const Record& record, const engine::Review& review);
// A line for each position, the last included.
std::string FormatReviewJson(const Record& record,
                             const engine::Review& review);

// For a game with a score: Black's win rate and lead and the best moves for
// each turn, and then the largest mistakes.
std::string FormatScoredReview(const Record& record,
                               const engine::Review& review);

// The file that `analyse --out` names. What it held stays until a game is
// written.
class AnnotatedFile {
 public:
  // With an empty path nothing is written. It may be none of `inputs`.
  static absl::StatusOr<AnnotatedFile> Open(const std::string& path,
                                            const std::vector<Path>& inputs);

  absl::Status Write(const Record& record, const engine::Review& review);

 private:
  absl::Status Check();

  std::string path_;
  std::ofstream stream_;
  bool written_ = false;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_ANALYSIS_REPORT_H_
