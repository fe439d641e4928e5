#ifndef SPAR_CLI_FLAGS_ROLE_FLAGS_H_
#define SPAR_CLI_FLAGS_ROLE_FLAGS_H_

#include <memory>
#include <optional>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "rpc/credentials.h"
#include "rpc/listener.h"

namespace spar::cli {

// Adds --credentials, for which $SPAR_CREDENTIALS may stand.
void AddCredentialsFlag(CLI::App& command, std::string& dir);

// None if the flag was not given.
absl::StatusOr<std::optional<rpc::Credentials>> CredentialsIn(
    const std::string& dir, rpc::Credentials::Holder holder);

// Adds --health, which every role takes.
void AddHealthFlag(CLI::App& command, std::string& address);

// Answers probes for as long as the result lives. Null if the flag was not
// given.
absl::StatusOr<std::unique_ptr<rpc::Listener>> AnswerProbes(
    const std::string& address);

// Adds --metrics, which every role takes.
void AddMetricsFlag(CLI::App& command, std::string& address);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_ROLE_FLAGS_H_
