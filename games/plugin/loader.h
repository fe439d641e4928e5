#ifndef SPAR_GAMES_PLUGIN_LOADER_H_
#define SPAR_GAMES_PLUGIN_LOADER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "games/game.h"

// Games that come as shared libraries. A library stays loaded. Thread-safe.
namespace spar::plugin {

inline bool IsPluginPath(std::string_view argument) {
  return argument.ends_with(".so");
}

// Runs the library's code, and returns the name by which MakeGame then knows
// its game. The path must come from the user's own command line or environment,
// and never from a file or a peer.
absl::StatusOr<std::string> LoadPlugin(const Path& library);

// The library of a game that was loaded by its path, and not found by its name.
std::optional<Path> PathGivenFor(std::string_view family);

// Those that a loaded game has, by their names in spar/game.h. Nothing for a
// game that is no plug-in.
std::optional<std::vector<std::string_view>> OptionalMembersOf(
    std::string_view family);

// For MakeGame, which may be given anyone's text: the game that is loaded under
// this name, or lies on SPAR_GAME_PATH. Null if there is none. It refuses one
// that lacks the fingerprint in the name.
absl::StatusOr<std::shared_ptr<const Game>> FindPlugin(std::string_view name);

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_LOADER_H_
