#include "games/registry.h"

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

}  // namespace

std::span<const GameModule> GameModules() { return Registry(); }

void AddGameModule(GameModule module) {
  Registry().push_back(std::move(module));
}

absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name) {
  const GameModule* found = nullptr;
  size_t longest = 0;  // A family may begin with another, as "go-moku" does.
  for (const GameModule& module : GameModules()) {
    for (const std::string_view family : module.families) {
      if (family.size() <= longest || !IsOfFamily(name, family)) continue;
      found = &module;
      longest = family.size();
    }
  }
  if (found != nullptr) return found->make(name);
  const auto add_names = [](std::string* out, const GameModule& module) {
    out->append(module.names.empty() ? absl::StrJoin(module.families, ", ")
                                     : module.names);
  };
  return BadInput("unknown game '", Excerpt(name), "'; the games are ",
                  absl::StrJoin(GameModules(), ", ", add_names));
}

}  // namespace spar
