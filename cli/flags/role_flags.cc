#include "cli/flags/role_flags.h"

#include "base/status.h"
#include "cli/subcommand.h"
#include "learner/service/listen_address.h"

namespace spar::cli {

void AddCredentialsFlag(CLI::App& command, std::string& dir) {
  command
      .add_option("--credentials", dir,
                  "Use TLS and the token, from `spar credentials DIR`")
      ->type_name("DIR")
      ->envname("SPAR_CREDENTIALS");
}

absl::StatusOr<std::optional<rpc::Credentials>> CredentialsIn(
    const std::string& dir, rpc::Credentials::Holder holder) {
  if (dir.empty()) return std::nullopt;
  return rpc::ReadCredentials(dir, holder);
}

void AddHealthFlag(CLI::App& command, std::string& address) {
  command
      .add_option("--health", address,
                  "Answer gRPC health checks here, and nothing else, without "
                  "TLS or a token")
      ->type_name("HOST:PORT");
}

absl::StatusOr<std::unique_ptr<rpc::Listener>> AnswerProbes(
    const std::string& address) {
  if (address.empty()) return nullptr;
  SPAR_RETURN_IF_ERROR(learner::CheckFreeAddress("--health", address));
  SPAR_ASSIGN_OR_RETURN(auto listener, rpc::Listener::ForHealth(address));
  LogLine("health checks at " +
          learner::ReachableAddress(address, listener->port()));
  return listener;
}

void AddMetricsFlag(CLI::App& command, std::string& address) {
  // Checked now, before a learner makes its folder.
  const auto keep = [&address](const std::string& given) {
    if (const absl::Status status =
            learner::CheckFreeAddress("--metrics", given);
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

}  // namespace spar::cli
