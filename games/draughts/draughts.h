#ifndef SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_
#define SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/draughts/board.h"
#include "games/draughts/rules.h"
#include "games/game.h"

namespace spar::draughts {

// Its states are Positions. `rules` is one of kAllRules.
std::shared_ptr<const Game> MakeDraughts(const Rules& rules,
                                         const Board& start);

// "english", or "english,fen=B:W21-32:B1-11" for a game at odds.
absl::StatusOr<std::shared_ptr<const Game>> NamedDraughts(
    std::string_view name);

// Null for a game that is not draughts.
const Rules* RulesOf(const Game& game);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_DRAUGHTS_H_
