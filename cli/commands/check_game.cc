#include "games/check/check_game.h"

#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "cli/subcommand.h"
#include "configs/run_config.h"
#include "games/plugin/loader.h"
#include "games/registry.h"

namespace spar::cli::check_game_command {
namespace {

struct Flags {
  std::string game;
  CheckOptions options;
};

// The library is loaded only here, as that too may crash.
absl::StatusOr<std::shared_ptr<const Game>> Make(const std::string& argument) {
  if (argument.ends_with(".cc"))
    return BadInput(argument,
                    " is source code; build it, and give the .so file");
  if (!plugin::IsPluginPath(argument)) return MakeGame(argument);
  SPAR_ASSIGN_OR_RETURN(const std::string name, plugin::LoadPlugin(argument));
  return MakeGame(name);
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  SPAR_ASSIGN_OR_RETURN(
      const CheckCounts counts,
      CheckGame([&] { return Make(flags.game); }, flags.options));
  SPAR_ASSIGN_OR_RETURN(const auto game, Make(flags.game));
  SPAR_RETURN_IF_ERROR(configs::NewRunConfig(game->name(), {}).status());
  std::cout << game->trained_as() << " kept its promises in " << counts.games
            << " random games, of " << counts.moves << " moves in all.\n";
  if (const auto members = plugin::OptionalMembersOf(game->family())) {
    std::cout << "Its optional members: "
              << (members->empty() ? "none" : absl::StrJoin(*members, ", "))
              << ".\n";
  }
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("GAME", flags->game, "Such as connect4.so, or go9")
      ->required();
  command
      .add_option("--games", flags->options.games,
                  "The most to play (default: 10000)")
      ->check(CLI::PositiveNumber);
  command
      .add_option("--moves", flags->options.moves,
                  "Begin no game after so many in all (default: 100000)")
      ->check(CLI::PositiveNumber);
  command.add_option("--seed", flags->options.seed, "For other games");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kCheckGame("check-game", "Find faults in a game's rules",
                            Define);

}  // namespace
}  // namespace spar::cli::check_game_command
