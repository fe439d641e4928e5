#include "engine/players/alpha_beta_player.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/players/baselines.h"
#include "games/draughts/alpha_beta.h"
#include "games/draughts/draughts.h"

namespace spar::engine {

absl::StatusOr<std::unique_ptr<Player>> NewAlphaBetaPlayer(std::string name,
                                                           const Game& game,
                                                           int depth) {
  if (draughts::RulesOf(game) == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat("it plays draughts, not ", game.name()));
  }
  return NewInstantPlayer(
      std::move(name),
      [depth](const State& state, Random& random, const std::stop_token& stop) {
        return draughts::AlphaBetaMove(
            static_cast<const draughts::Position&>(state), depth, random, stop);
      });
}

}  // namespace spar::engine
