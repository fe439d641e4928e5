#ifndef SPAR_ENGINE_HUB_PLAYER_H_
#define SPAR_ENGINE_HUB_PLAYER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/player.h"
#include "games/game.h"

namespace spar::engine {

// Plays draughts through an outside engine, as NewOutsidePlayer describes. For
// each move the engine gets the whole game so far, and `level`: any of depth=N,
// nodes=N and move-time=SECONDS. In a game with a clock it also gets that, and
// only there may the level be empty.
//
// It forfeits if it exits, takes `timeout` longer than its move time over a
// reply, reports an error or plays an illegal move.
absl::StatusOr<std::unique_ptr<Player>> NewHubPlayer(const std::string& name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     std::string_view level,
                                                     absl::Duration timeout);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_PLAYER_H_
