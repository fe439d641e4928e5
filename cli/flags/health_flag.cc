#include "cli/flags/health_flag.h"

#include "base/status_macros.h"
#include "cli/subcommand.h"
#include "learner/service/listen_address.h"

namespace spar {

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

}  // namespace spar
