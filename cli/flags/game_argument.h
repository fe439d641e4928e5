#ifndef SPAR_CLI_FLAGS_GAME_ARGUMENT_H_
#define SPAR_CLI_FLAGS_GAME_ARGUMENT_H_

#include <string>

#include "CLI/CLI.hpp"
#include "games/plugin/loader.h"

namespace spar::cli {

// Transforms an option that takes a GAME. It loads a plug-in that is given by
// its path, and leaves the game's name in its place.
inline CLI::Validator PluginByPath() {
  const auto load = [](std::string& argument) {
    if (!plugin::IsPluginPath(argument)) return std::string();
    const absl::StatusOr<std::string> name = plugin::LoadPlugin(argument);
    if (name.ok()) argument = *name;
    return std::string(name.status().message());
  };
  return {load, /*validator_desc=*/""};
}

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_GAME_ARGUMENT_H_
