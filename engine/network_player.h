#ifndef SPAR_ENGINE_NETWORK_PLAYER_H_
#define SPAR_ENGINE_NETWORK_PLAYER_H_

#include <memory>
#include <string>

#include "absl/time/time.h"
#include "engine/player.h"
#include "games/game.h"
#include "net/backend.h"

namespace spar {

// The search for a move ends at whichever limit comes first.
struct SearchLimits {
  int visits = 800;  // 1 is the bare network.
  absl::Duration time = absl::InfiniteDuration();
};

// Plays by PUCT search, with a network made ready for this game. It never
// resigns.
std::unique_ptr<Player> NewNetworkPlayer(std::string name,
                                         std::shared_ptr<const Game> game,
                                         std::shared_ptr<const Network> network,
                                         const SearchLimits& limits);

}  // namespace spar

#endif  // SPAR_ENGINE_NETWORK_PLAYER_H_
