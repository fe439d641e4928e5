#ifndef SPAR_CLI_PROGRAM_H_
#define SPAR_CLI_PROGRAM_H_

#include <span>
#include <string>

#include "cli/subcommand.h"

namespace spar::cli {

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
