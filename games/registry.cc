#include "games/registry.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/backgammon/backgammon.h"
#include "games/draughts/draughts.h"
#include "games/excerpt.h"
#include "games/go/go.h"

namespace spar {
namespace {

struct Family {
  std::string_view prefix;
  std::string_view names;  // As shown to someone who mistyped one.
  absl::StatusOr<std::shared_ptr<const Game>> (*make)(std::string_view name);
};

absl::StatusOr<std::shared_ptr<const Game>> NamedGo(std::string_view name) {
  SPAR_ASSIGN_OR_RETURN(const go::Rules rules, go::ParseRules(name));
  return go::MakeGo(rules);
}

absl::StatusOr<std::shared_ptr<const Game>> NamedBackgammon(
    std::string_view name) {
  SPAR_ASSIGN_OR_RETURN(const backgammon::Rules rules,
                        backgammon::ParseRules(name));
  return backgammon::MakeBackgammon(rules);
}

constexpr std::array kFamilies = {
    Family{"go", "go2 to go19", NamedGo},
    Family{"english", "english", draughts::NamedDraughts},
    Family{"losing", "losing", draughts::NamedDraughts},
    Family{"polish", "polish", draughts::NamedDraughts},
    Family{"international", "international", draughts::NamedDraughts},
    Family{"backgammon", "backgammon", NamedBackgammon},
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Game>> MakeGame(std::string_view name) {
  for (const Family& family : kFamilies) {
    if (name.starts_with(family.prefix)) return family.make(name);
  }
  const std::string known = absl::StrJoin(
      kFamilies, ", ", [](std::string* out, const Family& family) {
        out->append(family.names);
      });
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown game '", Excerpt(name), "'; the games are ", known));
}

}  // namespace spar
