#ifndef SPAR_GAMES_ENDGAME_TABLES_H_
#define SPAR_GAMES_ENDGAME_TABLES_H_

#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>

#include "absl/status/status.h"
#include "base/files.h"
#include "games/game.h"

namespace spar {

struct TableJob {
  Path folder;  // If it is empty, the tables stay in memory.
  int pieces = 0;
  int threads = 1;
  // Hears the share that is done, one call at a time, if there is work to do.
  std::function<void(double)> progress = [](double /*share*/) {};
  std::stop_token stop = {};
};

// Where a game's states find their ExactResult and PerfectMoves. All the states
// of a process share them, and know nothing of them until they are opened.
// Thread-safe.
class EndgameTables {
 public:
  // In pieces. All are 0 for a table of one size that is never stored.
  struct Sizes {
    int automatic = 0;  // Built on first use, which takes seconds.
    int usual = 0;      // Built by `spar tables`.
    int most = 0;
  };

  virtual ~EndgameTables() = default;

  virtual Sizes sizes() const = 0;

  // Checks the tables of up to `job.pieces`, and builds those that are missing
  // or damaged. Any larger ones in the folder are used too. After an error or a
  // stop, another call takes up the work.
  virtual absl::Status Open(const TableJob& job) = 0;
};

// $SPAR_TABLES, or else `tables` in the user's cache, as in UserCacheFolder.
// Nothing if that variable is `off`.
std::optional<Path> EndgameTableFolder();

// Opens the tables of a game that has some, with at least the automatic ones.
// Call it before a search, and never while a game's clock runs.
void OpenEndgameTables(
    const Game& game,
    const std::function<void(std::string_view)>& log =
        [](std::string_view /*line*/) {},
    const std::stop_token& stop = {});

}  // namespace spar

#endif  // SPAR_GAMES_ENDGAME_TABLES_H_
