#ifndef SPAR_CLI_BUSY_WORK_H_
#define SPAR_CLI_BUSY_WORK_H_

#include <cstdlib>
#include <stop_token>
#include <thread>

#include "absl/time/time.h"
#include "base/clock.h"
#include "cli/subcommand.h"

namespace spar::cli {

// Does work that may not look at `stop` for a long time, such as building a
// network, and that a crash would not harm. If it is still going two seconds
// after a stop, the process ends with `exit_status`.
auto AbandonOnStop(const std::stop_token& stop, int exit_status,
                   const auto& work) {
  const std::jthread watch([&stop, exit_status](const std::stop_token& done) {
    std::stop_source woken;
    const auto wake = [&woken] { woken.request_stop(); };
    const std::stop_callback on_stop(stop, wake);
    const std::stop_callback on_done(done, wake);
    SleepFor(absl::InfiniteDuration(), woken.get_token());
    if (!SleepFor(absl::Seconds(2), done)) return;
    LogLine("stopped");
    std::_Exit(exit_status);
  });
  return work();
}

}  // namespace spar::cli

#endif  // SPAR_CLI_BUSY_WORK_H_
