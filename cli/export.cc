#include <memory>
#include <string>

#include "base/status_macros.h"
#include "cli/model_argument.h"
#include "cli/player_argument.h"
#include "cli/subcommand.h"
#include "export/katago.h"

namespace spar::export_command {
namespace {

struct Flags {
  std::string model;
  std::string out;
};

absl::Status Run(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(const ModelAndGame opened, OpenModel(flags.model));
  return ExportKataGo(opened.model, flags.out);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  command.add_option("--format", "The engine to write for")
      ->required()
      ->check(CLI::IsMember({"katago"}));
  command
      .add_option("--out", flags->out,
                  "The file, ending in .bin, .txt, .bin.gz or .txt.gz")
      ->required();
  return [flags](const std::stop_token& /*stop*/) { return Run(*flags); };
}

const Subcommand kExport("export", "Write a network for another engine",
                         Define);

}  // namespace
}  // namespace spar::export_command
