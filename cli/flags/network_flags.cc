#include "cli/flags/network_flags.h"

#include <memory>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "cli/subcommand.h"
#include "net/backends/select/candidates.h"

namespace spar::cli {
namespace {

constexpr int kMaxThreads = 1024;

}  // namespace

LineSink OnceEach(LineSink sink) {
  struct Memory {
    absl::Mutex mutex;
    std::set<std::string> lines ABSL_GUARDED_BY(mutex);
  };
  return [sink = std::move(sink),
          memory = std::make_shared<Memory>()](std::string_view line) {
    const absl::MutexLock lock(memory->mutex);
    if (memory->lines.emplace(line).second) sink(line);
  };
}

void AddThreadsFlag(CLI::App& command, int& threads) {
  command
      .add_option("--threads", threads,
                  "Cores to use (default: all that this process may)")
      ->check(CLI::Range(1, kMaxThreads));
}

void AddDeviceFlag(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto (default), cpu, cuda or cuda:N");
}

void AddNetworkFlags(CLI::App& command, NetworkFlags& flags) {
  AddThreadsFlag(command, flags.threads);
  AddDeviceFlag(command, flags.backend.device);
  command.add_option("--backend", flags.backend.backend,
                     "One that `bench` lists (default: the fastest)");
  command.add_option("--precision", flags.backend.precision,
                     "Such as float32 or int8 (default: the fastest that is "
                     "accurate enough)");
  // Checked now, as a worker may load its first network hours from now.
  command.parse_complete_callback([&flags] {
    flags.backend.workload.threads = flags.threads;
    flags.backend.notify = OnceEach(LogLine);
    const absl::Status status = net::Candidates(flags.backend).status();
    if (!status.ok() &&
        !net::Candidates(flags.backend, net::NetworkKind::kMlp).ok() &&
        !net::Candidates(flags.backend, net::NetworkKind::kNnue).ok())
      throw CLI::ValidationError(std::string(status.message()));
  });
}

void LimitThreadsToCores(CLI::App& command) {
  command.get_option("--threads")->transform([](std::string text) {
    const int cores = AvailableCores();
    int threads = 0;
    if (!absl::SimpleAtoi(text, &threads) || threads <= cores ||
        threads > kMaxThreads)
      return text;
    LogLine(absl::StrCat("using --threads ", cores, " and not ", threads,
                         ", as this process has no more cores"));
    return absl::StrCat(cores);
  });
}

}  // namespace spar::cli
