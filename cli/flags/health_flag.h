#ifndef SPAR_CLI_FLAGS_HEALTH_FLAG_H_
#define SPAR_CLI_FLAGS_HEALTH_FLAG_H_

#include <memory>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "rpc/listener.h"

namespace spar {

// Adds --health, which every role takes.
void AddHealthFlag(CLI::App& command, std::string& address);

// Answers probes for as long as the result lives. Null if the flag was not
// given.
absl::StatusOr<std::unique_ptr<Listener>> AnswerProbes(
    const std::string& address);

}  // namespace spar

#endif  // SPAR_CLI_FLAGS_HEALTH_FLAG_H_
