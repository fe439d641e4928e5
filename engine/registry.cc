#include "engine/registry.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include "absl/base/no_destructor.h"
#include "engine/any_game/gtp_engine.h"
#include "engine/gnubg/module.h"
#include "engine/gtp/module.h"
#include "engine/hub/module.h"

namespace spar::engine {

std::span<const EngineModule> EngineModules() {
  static const absl::NoDestructor<std::vector<EngineModule>> kModules({
      GoEngineModule(),
      DraughtsEngineModule(),
      BackgammonEngineModule(),
  });
  return *kModules;
}

const EngineModule& EngineModuleOf(const Game& game) {
  for (const EngineModule& module : EngineModules()) {
    if (std::ranges::count(module.families, game.family()) > 0) return module;
  }
  static const absl::NoDestructor<EngineModule> kEmpty;
  return *kEmpty;
}

absl::Status ServeEngine(const ServerSetup& setup) {
  if (const auto serve = EngineModuleOf(*setup.game).serve) return serve(setup);
  return ServeAnyGame(setup, STDIN_FILENO, std::cout);
}

}  // namespace spar::engine
