#ifndef SPAR_GAMES_BACKGAMMON_MATCH_ID_H_
#define SPAR_GAMES_BACKGAMMON_MATCH_ID_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/board.h"
#include "games/backgammon/situation.h"

namespace spar::backgammon {

// GNU Backgammon's match ID, such as "cAkLAAAAAAAE", tells all but the board,
// which is that of the position ID beside it.
absl::StatusOr<Situation> ParseMatchId(std::string_view id, const Board& board);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_MATCH_ID_H_
