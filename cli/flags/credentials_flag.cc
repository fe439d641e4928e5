#include "cli/flags/credentials_flag.h"

namespace spar {

void AddCredentialsFlag(CLI::App& command, std::string& dir) {
  command
      .add_option("--credentials", dir,
                  "Use TLS and the token, from `spar credentials DIR`")
      ->type_name("DIR")
      ->envname("SPAR_CREDENTIALS");
}

absl::StatusOr<std::optional<Credentials>> CredentialsIn(
    const std::string& dir, Credentials::Holder holder) {
  if (dir.empty()) return std::nullopt;
  return ReadCredentials(dir, holder);
}

}  // namespace spar
