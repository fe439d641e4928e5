#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/starter_files.h"
#include "cli/subcommand.h"
#include "games/plugin/spec.h"
#include "games/registry.h"

namespace spar::cli::new_game_command {
namespace {

absl::Status Run(const std::string& name) {
  SPAR_RETURN_IF_ERROR(plugin::CheckGameName(name));
  if (IsBuiltInGame(name)) return BadInput(name, " is a built-in game");
  const Path folder = name;
  SPAR_RETURN_IF_ERROR(CheckOutputPath(folder));
  std::error_code error;
  if (std::filesystem::exists(folder, error))
    return BadInput(name, " exists already; choose another name");
  std::filesystem::create_directories(folder / "spar", error);
  SPAR_RETURN_IF_ERROR(
      WriteFileAtomically(folder / "spar/game.h", kGameHeader));
  SPAR_RETURN_IF_ERROR(WriteFileAtomically(
      folder / (name + ".cc"),
      absl::StrReplaceAll(kStarterGame, {{"starter", name}})));
  std::cout << absl::StrFormat(
      "Wrote %1$s/%1$s.cc, which plays noughts and crosses, and its header.\n\n"
      "To build it:  c++ -std=c++17 -O2 -shared -fPIC %1$s/%1$s.cc -o %1$s.so\n"
      "To check it:  %2$s check-game %1$s.so\n"
      "To train it:  %2$s train %1$s.so --minutes 1\n",
      name, CommandName());
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto name = std::make_shared<std::string>();
  command.add_option("NAME", *name, "Of the game, and of its new folder")
      ->required();
  return [name](const std::stop_token& /*stop*/) { return Run(*name); };
}

const Subcommand kNewGame("new-game", "Write a game of your own to start from",
                          Define);

}  // namespace
}  // namespace spar::cli::new_game_command
