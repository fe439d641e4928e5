#ifndef SPAR_CONFIGS_SUGGESTED_CONFIG_H_
#define SPAR_CONFIGS_SUGGESTED_CONFIG_H_

#include "absl/status/statusor.h"
#include "configs/config_draft.h"
#include "games/game.h"

namespace spar::configs {

// For a game with no config of its own: one that suits its size, and the length
// and breadth of its random games, with the game's own settings on top.
absl::StatusOr<ConfigDraft> SuggestConfig(const Game& game);

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_SUGGESTED_CONFIG_H_
