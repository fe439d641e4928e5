#ifndef SPAR_CLI_FLAGS_METRICS_FLAG_H_
#define SPAR_CLI_FLAGS_METRICS_FLAG_H_

#include <string>

#include "CLI/CLI.hpp"

namespace spar {

// Adds --metrics, which every role takes.
void AddMetricsFlag(CLI::App& command, std::string& address);

}  // namespace spar

#endif  // SPAR_CLI_FLAGS_METRICS_FLAG_H_
