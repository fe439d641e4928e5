#include "cli/program.h"
#include "cli/subcommand.h"

int main(int argc, char** argv) {
  return spar::RunSubcommands("Spar learns board games from their rules alone.",
                              spar::Subcommand::All(), argc, argv);
}
