#ifndef SPAR_TESTS_SYSTEM_RUN_H_
#define SPAR_TESTS_SYSTEM_RUN_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "tests/system/process.h"

namespace spar {

// A count in `spar status` of the run in the folder "run", or 0 before there
// is one.
inline int64_t RunCount(const ScratchFolder& folder, std::string_view field) {
  const Finished status = Spar(folder, {"status", "run", "--json"});
  if (status.exit_status != 0) return 0;
  return static_cast<int64_t>(Field(status.output, field));
}

inline void AwaitMore(const ScratchFolder& folder, std::string_view field) {
  const int64_t before = RunCount(folder, field);
  WaitUntil(absl::StrCat("the run has more than ", before, " ", field),
            [&] { return RunCount(folder, field) > before; });
}

// Waits until the process's standard error holds `text`.
inline void AwaitLog(Process& process, std::string_view text) {
  WaitUntil(absl::StrCat("a process says '", text, "'"), [&] {
    const bool was_running = process.IsRunning();
    if (process.errors().find(text) != std::string::npos) return true;
    if (!was_running) throw std::runtime_error("it ended: " + process.errors());
    return false;
  });
}

}  // namespace spar

#endif  // SPAR_TESTS_SYSTEM_RUN_H_
