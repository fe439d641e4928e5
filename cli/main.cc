#include "cli/program.h"
#include "cli/subcommand.h"

int main(int argc, char** argv) {
  return spar::cli::RunSubcommands(
      "Spar learns board games from their rules alone.",
      spar::cli::Subcommand::All(), argc, argv);
}
