#ifndef SPAR_CLI_FLAGS_CREDENTIALS_FLAG_H_
#define SPAR_CLI_FLAGS_CREDENTIALS_FLAG_H_

#include <optional>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "rpc/credentials.h"

namespace spar {

// Adds --credentials, for which $SPAR_CREDENTIALS may stand.
void AddCredentialsFlag(CLI::App& command, std::string& dir);

// None if the flag was not given.
absl::StatusOr<std::optional<Credentials>> CredentialsIn(
    const std::string& dir, Credentials::Holder holder);

}  // namespace spar

#endif  // SPAR_CLI_FLAGS_CREDENTIALS_FLAG_H_
