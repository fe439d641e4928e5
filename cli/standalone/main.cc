// spar-engine, which links no subcommand but `engine`.

#include "cli/program.h"
#include "cli/subcommand.h"

int main(int argc, char** argv) {
  return spar::cli::RunAlone("spar-engine",
                             spar::cli::Subcommand::All().front(), argc, argv);
}
