#ifndef SPAR_CLI_NETWORK_FLAGS_H_
#define SPAR_CLI_NETWORK_FLAGS_H_

#include "CLI/CLI.hpp"
#include "base/core_budget.h"
#include "net/select/load_network.h"

namespace spar {

// The options of every subcommand that runs a network.
struct NetworkFlags {
  int threads = AvailableCores();
  BackendOptions backend;
};

// Adds --threads, --device, --backend and --precision.
void AddNetworkFlags(CLI::App& command, NetworkFlags& flags);

}  // namespace spar

#endif  // SPAR_CLI_NETWORK_FLAGS_H_
