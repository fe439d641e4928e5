#include "rpc/credentials.h"

#include <iostream>
#include <memory>
#include <string>

#include "base/output_file.h"
#include "base/status.h"
#include "cli/subcommand.h"

namespace spar::cli::credentials_command {
namespace {

absl::Status Run(const std::string& dir) {
  SPAR_RETURN_IF_ERROR(CheckOutputPath(dir));
  SPAR_ASSIGN_OR_RETURN(const bool made, rpc::EnsureCredentials(dir));
  std::cout << (made ? "Made credentials in " : "Kept the credentials in ")
            << dir
            << "\nGive that folder to every role with --credentials. Workers "
               "need only ca.pem and token.\n";
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto dir = std::make_shared<std::string>();
  command.add_option("DIR", *dir, "The folder; a set that is there is kept")
      ->required();
  return [dir](const std::stop_token& /*stop*/) { return Run(*dir); };
}

const Subcommand kCredentials(
    "credentials", "Make a certificate and a token, for several machines",
    Define);

}  // namespace
}  // namespace spar::cli::credentials_command
