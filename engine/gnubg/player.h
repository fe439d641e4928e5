#ifndef SPAR_ENGINE_GNUBG_PLAYER_H_
#define SPAR_ENGINE_GNUBG_PLAYER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/player.h"
#include "games/game.h"

namespace spar::engine {

// Plays backgammon, by today's rules, through GNU Backgammon.
// Each bot runs a `gnubg` of its own, from PATH or /usr/games, and
// calls it on a loopback port.
//
// One that exits, takes longer than `timeout` over a play or makes an illegal
// one forfeits, as for NewOutsidePlayer.
absl::StatusOr<std::unique_ptr<Player>> NewGnubgPlayer(const std::string& name,
                                                       const Game& game,
                                                       int ply,
                                                       absl::Duration timeout);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GNUBG_PLAYER_H_
