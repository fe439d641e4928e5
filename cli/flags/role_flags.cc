#include "cli/flags/role_flags.h"

#include "base/status.h"
#include "cli/subcommand.h"
#include "learner/service/listen_address.h"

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

void AddHealthFlag(CLI::App& command, std::string& address) {
  command
      .add_option("--health", address,
                  "Answer gRPC health checks here, and nothing else, without "
                  "TLS or a token")
      ->type_name("HOST:PORT");
}

absl::StatusOr<std::unique_ptr<Listener>> AnswerProbes(
    const std::string& address) {
  if (address.empty()) return nullptr;
  SPAR_RETURN_IF_ERROR(CheckFreeAddress("--health", address));
  SPAR_ASSIGN_OR_RETURN(auto listener, Listener::ForHealth(address));
  LogLine("health checks at " + ReachableAddress(address, listener->port()));
  return listener;
}

void AddMetricsFlag(CLI::App& command, std::string& address) {
  // Checked now, before a learner makes its folder.
  const auto keep = [&address](const std::string& given) {
    if (const absl::Status status = CheckFreeAddress("--metrics", given);
        !status.ok())
      throw CLI::ValidationError(std::string(status.message()));
    address = given;
  };
  command
      .add_option_function<std::string>(
          "--metrics", keep,
          "Serve Prometheus metrics here, to anyone who can reach it")
      ->type_name("HOST:PORT");
}

}  // namespace spar
