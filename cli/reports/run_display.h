#ifndef SPAR_CLI_REPORTS_RUN_DISPLAY_H_
#define SPAR_CLI_REPORTS_RUN_DISPLAY_H_

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace spar::learner {
class Learner;
}  // namespace spar::learner

namespace spar::cli {

// Shows a run's progress on standard error: as a panel that is redrawn in place
// on a terminal, and otherwise as a line every ten seconds. Thread-safe.
class RunDisplay {
 public:
  RunDisplay();

  // Writes a line that stays, above the panel.
  void Log(std::string_view line);

  // Shows the learner's progress and verdicts until `stop`.
  absl::Status Follow(const learner::Learner& learner,
                      const std::stop_token& stop);

 private:
  void Redraw(std::string_view above, std::vector<std::string> panel)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const bool terminal_;
  absl::Mutex mutex_;
  std::vector<std::string> panel_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_RUN_DISPLAY_H_
