#include <memory>
#include <string>
#include <vector>

#include "cli/compare_runs.h"
#include "cli/subcommand.h"

namespace spar::cli::compare_command {
namespace {

struct Flags : CompareFlags {
  std::vector<std::string> runs;
  NetworkFlags network;
};

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("RUN", flags->runs,
                  "Run folders, or folders of them; gaps are to the first")
      ->required();
  AddCompareFlags(command, *flags);
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) {
    const std::vector<Path> paths(flags->runs.begin(), flags->runs.end());
    return CompareRuns(paths, *flags, flags->network, stop);
  };
}

const Subcommand kCompare("compare", "Compare runs by strength for compute",
                          Define);

}  // namespace
}  // namespace spar::cli::compare_command
