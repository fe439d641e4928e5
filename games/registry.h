#ifndef SPAR_GAMES_REGISTRY_H_
#define SPAR_GAMES_REGISTRY_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar {

// The game that a name such as "go9" or "go11,komi=0" stands for: a built-in
// one, or else a plug-in as games/plugin/loader.h finds it. A path is no name.
absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name);

bool IsBuiltInGame(std::string_view name);

}  // namespace spar

#endif  // SPAR_GAMES_REGISTRY_H_
