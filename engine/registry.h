#ifndef SPAR_ENGINE_REGISTRY_H_
#define SPAR_ENGINE_REGISTRY_H_

#include <span>

#include "absl/status/status.h"
#include "engine/module.h"
#include "games/game.h"

namespace spar::engine {

std::span<const EngineModule> EngineModules();

// An empty one if the game's family has none.
const EngineModule& EngineModuleOf(const Game& game);

// Runs the engine of the set-up's game, on standard input and output.
absl::Status ServeEngine(const ServerSetup& setup);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_REGISTRY_H_
