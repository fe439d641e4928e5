#ifndef SPAR_GAMES_CHECK_CHECK_GAME_H_
#define SPAR_GAMES_CHECK_CHECK_GAME_H_

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "games/game.h"

namespace spar {

struct CheckOptions {
  // It ends with the game in which either is reached.
  int64_t games = 10'000;
  int64_t moves = 100'000;
  uint64_t seed = 0;
  absl::Duration patience = absl::Seconds(20);  // For one call to the game.
};

struct CheckCounts {
  int64_t games = 0;
  int64_t moves = 0;
};

using GameMaker =
    absl::FunctionRef<absl::StatusOr<std::shared_ptr<const Game>>()>;

// Makes the game and plays it at random, in a process of its own. A broken
// promise, a crash or a hang is kAborted, and comes with the moves that show
// it.
absl::StatusOr<CheckCounts> CheckGame(GameMaker make,
                                      const CheckOptions& options = {});

}  // namespace spar

#endif  // SPAR_GAMES_CHECK_CHECK_GAME_H_
