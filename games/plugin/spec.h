#ifndef SPAR_GAMES_PLUGIN_SPEC_H_
#define SPAR_GAMES_PLUGIN_SPEC_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/symmetry.h"
#include "spar/game.h"

// What a plug-in says of itself, before any game is played.
namespace spar::plugin {

// Such a name is safe in a file's name, a config, a record and a command.
absl::Status CheckGameName(std::string_view name);

// Says which field is missing or out of range.
absl::Status CheckSpec(const spar_game& rules);

// The identity, the plug-in's own in their order, and then their combinations.
absl::StatusOr<std::vector<Symmetry>> SymmetriesOf(const spar_game& rules);

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_SPEC_H_
