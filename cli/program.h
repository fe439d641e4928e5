#ifndef SPAR_CLI_PROGRAM_H_
#define SPAR_CLI_PROGRAM_H_

#include <span>
#include <stop_token>
#include <string>

#include "cli/subcommand.h"

namespace spar::cli {

// From now on the first SIGINT or SIGTERM requests a stop, and another that
// comes over half a second later ends the process at once. SIGHUP only requests
// a stop. Writing to a closed pipe is an error, not a signal. Call it once.
std::stop_token StopOnSignals();

// The whole of main(), for a program that offers these subcommands. An error is
// shown as one line, and decides the exit status that is returned.
int RunSubcommands(const std::string& summary,
                   std::span<const Subcommand> subcommands, int argc,
                   char** argv);

// The same for a program called `name` that is one subcommand by itself.
int RunAlone(const std::string& name, const Subcommand& subcommand, int argc,
             char** argv);

}  // namespace spar::cli

#endif  // SPAR_CLI_PROGRAM_H_
