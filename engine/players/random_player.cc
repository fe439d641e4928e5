#include "engine/players/random_player.h"

#include <span>
#include <vector>

#include "engine/players/instant_player.h"

namespace spar {

std::unique_ptr<Player> NewRandomPlayer(const Game& game) {
  const int most = game.max_legal_moves();
  return NewInstantPlayer("random", [most](const State& state, Random& random,
                                           const std::stop_token&) {
    std::vector<Move> room(most);
    const std::span<const Move> moves = state.PlausibleMoves(room);
    return moves[random.Below(static_cast<int>(moves.size()))];
  });
}

}  // namespace spar
