#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/position_argument.h"
#include "cli/subcommand.h"
#include "games/registry.h"

namespace spar::cli::perft_command {
namespace {

constexpr int kMaxDepth = 64;

struct Flags {
  std::string game;
  int depth = 0;
  std::string position;
};

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // Part of a count is worth nothing.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(flags.game));
  return ForEachPosition(
      *game, flags.position, [&](const State& state, std::string_view) {
        std::cout << game->CountSequences(state, flags.depth) << '\n'
                  << std::flush;
        return absl::OkStatus();
      });
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("GAME", flags->game, "Such as go9")
      ->required()
      ->transform(PluginByPath());
  command.add_option("DEPTH", flags->depth, "Moves in a sequence")
      ->required()
      ->check(CLI::Range(0, kMaxDepth));
  command.add_option("--position", flags->position,
                     "Where to start, such as 'E5 C3 pass'; - reads one a line "
                     "from standard input");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kPerft("perft", "Count move sequences", Define);

}  // namespace
}  // namespace spar::cli::perft_command
