#ifndef SPAR_GAMES_PLUGIN_PLUGIN_GAME_H_
#define SPAR_GAMES_PLUGIN_PLUGIN_GAME_H_

#include <memory>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "spar/game.h"

namespace spar::plugin {

// The game that `rules` describe, which must last for ever. It is trained as
// "NAME,fingerprint=RULES-ENCODING", by the hashes of its Survey.
absl::StatusOr<std::shared_ptr<const Game>> MakePluginGame(
    const spar_game& rules);

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_PLUGIN_GAME_H_
