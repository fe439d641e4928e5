#include "games/endgame_tables.h"

#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/core_budget.h"
#include "base/user_cache.h"

namespace spar {

std::optional<Path> EndgameTableFolder() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  const char* named = std::getenv("SPAR_TABLES");
  if (named == nullptr || *named == '\0') return UserCacheFolder("tables");
  if (std::string_view(named) == "off") return std::nullopt;
  return named;
}

void OpenEndgameTables(const Game& game,
                       const std::function<void(std::string_view)>& log,
                       const std::stop_token& stop) {
  EndgameTables* tables = game.endgame_tables();
  const std::optional<Path> folder = EndgameTableFolder();
  if (tables == nullptr || !folder) return;
  const int pieces = tables->sizes().automatic;
  bool told = false;
  const auto tell = [&](double /*share*/) {
    if (std::exchange(told, true)) return;
    log(absl::StrCat("building the ", pieces, "-piece endgame tables of ",
                     game.family()));
  };
  TableJob job = {*folder, pieces, AvailableCores(), tell, stop};
  // A search must not fail for want of a cache.
  if (const absl::Status saved = tables->Open(job);
      !saved.ok() && !absl::IsCancelled(saved)) {
    log(absl::StrCat("keeping the tables in memory: ", saved.message(),
                     "; SPAR_TABLES can name another folder"));
    job.folder.clear();
    tables->Open(job).IgnoreError();
  }
}

}  // namespace spar
