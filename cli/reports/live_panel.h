#ifndef SPAR_CLI_REPORTS_LIVE_PANEL_H_
#define SPAR_CLI_REPORTS_LIVE_PANEL_H_

#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace spar::cli {

// Some lines at the foot of standard error that are redrawn in place, under a
// log that scrolls. Thread-safe.
class LivePanel {
 public:
  // Whether standard error can have a panel. The log works anywhere.
  static bool IsPossible();

  // Writes a line that stays, above the panel.
  void Log(std::string_view line);
  // Replaces the panel with these whole lines, or with none.
  void Show(std::string lines);
  // Leaves the panel where it is, as part of the log.
  void Release();

 private:
  void Redraw(std::string_view above, std::string lines)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  std::string shown_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_LIVE_PANEL_H_
