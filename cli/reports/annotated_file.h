#ifndef SPAR_CLI_REPORTS_ANNOTATED_FILE_H_
#define SPAR_CLI_REPORTS_ANNOTATED_FILE_H_

#include <fstream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "engine/analysis/review.h"
#include "games/record.h"

namespace spar::cli {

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

#endif  // SPAR_CLI_REPORTS_ANNOTATED_FILE_H_
