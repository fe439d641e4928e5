#ifndef SPAR_CLI_FLAGS_NETWORK_FLAGS_H_
#define SPAR_CLI_FLAGS_NETWORK_FLAGS_H_

#include <functional>
#include <string_view>

#include "CLI/CLI.hpp"
#include "base/core_budget.h"
#include "net/backends/select/load_network.h"

namespace spar::cli {

// The options of every subcommand that runs a network.
struct NetworkFlags {
  int threads = AvailableCores();
  net::BackendOptions backend;
};

using LineSink = std::function<void(std::string_view)>;

// Passes on each distinct line the first time only. Thread-safe.
LineSink OnceEach(LineSink sink);

void AddThreadsFlag(CLI::App& command, int& threads);
void AddDeviceFlag(CLI::App& command, std::string& device);
// Adds --threads, --device, --backend and --precision.
void AddNetworkFlags(CLI::App& command, NetworkFlags& flags);

// For a role, after AddNetworkFlags. Each thread has games of its own under
// way, so a surplus would keep them all from ending, and starve training.
void LimitThreadsToCores(CLI::App& command);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_NETWORK_FLAGS_H_
