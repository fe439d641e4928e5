#ifndef SPAR_ENGINE_GTP_PLAYER_H_
#define SPAR_ENGINE_GTP_PLAYER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/player.h"
#include "games/game.h"

namespace spar {

// Plays Go through an outside engine. Each seat runs `command` once, and keeps
// the process from game to game.
//
// An engine that exits, takes longer than `timeout` over a reply (or than its
// clock allows over a move), refuses a move that all usual rules allow or plays
// one that none do forfeits the game, and is started afresh for the next. One
// that cannot begin a game is an error.
absl::StatusOr<std::unique_ptr<Player>> NewGtpPlayer(std::string name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     absl::Duration timeout);

}  // namespace spar

#endif  // SPAR_ENGINE_GTP_PLAYER_H_
