#include "games/registry.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/backgammon/backgammon.h"
#include "games/draughts/draughts.h"
#include "games/excerpt.h"
#include "games/go/go.h"
#include "games/module.h"
#include "games/plugin/loader.h"

namespace spar {
namespace {

std::vector<GameModule>& Registry() {
  // Never destroyed, as other threads may still be running at exit.
  static auto& modules = *new std::vector<GameModule>{
      go::Module(),
      draughts::Module(),
      backgammon::Module(),
  };
  return modules;
}

// So "go9" is of "go", and "gomoku" is not.
bool IsOfFamily(std::string_view name, std::string_view family) {
  return name == family || (name.starts_with(family) &&
                            !absl::ascii_isalpha(name[family.size()]));
}

// Null if it is of no module's family.
const GameModule* ModuleOf(std::string_view name) {
  const GameModule* found = nullptr;
  size_t longest = 0;  // A family may begin with another, as "go-moku" does.
  for (const GameModule& module : GameModules()) {
    for (const std::string_view family : module.families) {
      if (family.size() <= longest || !IsOfFamily(name, family)) continue;
      found = &module;
      longest = family.size();
    }
  }
  return found;
}

absl::StatusOr<std::shared_ptr<const Game>> MakeBuiltIn(std::string_view name) {
  if (const GameModule* module = ModuleOf(name)) return module->make(name);
  const auto add_names = [](std::string* out, const GameModule& module) {
    out->append(module.names.empty() ? absl::StrJoin(module.families, ", ")
                                     : module.names);
  };
  return BadInput("unknown game '", Excerpt(name), "'; the games are ",
                  absl::StrJoin(GameModules(), ", ", add_names),
                  ", and the plug-ins on SPAR_GAME_PATH");
}

}  // namespace

std::span<const GameModule> GameModules() { return Registry(); }

void AddGameModule(GameModule module) {
  Registry().push_back(std::move(module));
}

absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name) {
  absl::StatusOr<std::shared_ptr<const Game>> built_in = MakeBuiltIn(name);
  if (built_in.ok()) return built_in;
  SPAR_ASSIGN_OR_RETURN(std::shared_ptr<const Game> own,
                        plugin::FindPlugin(name));
  if (own == nullptr) return built_in;
  return own;
}

bool IsBuiltInGame(std::string_view name) {
  const GameModule* module = ModuleOf(name);
  return module != nullptr && (std::ranges::count(module->families, name) > 0 ||
                               module->make(name).ok());
}

}  // namespace spar
