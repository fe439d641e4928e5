#ifndef SPAR_GAMES_BACKGAMMON_POSITION_ID_H_
#define SPAR_GAMES_BACKGAMMON_POSITION_ID_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/board.h"

namespace spar::backgammon {

// GNU Backgammon's position ID, such as "4HPwATDgc/ABMA" for the start.
std::string FormatPositionId(const Board& board);
absl::StatusOr<Board> ParsePositionId(std::string_view id);

// Counts the men that are not on the board as borne off. Refuses more than 15
// to a side, a point that both sides hold, and a board with no men at all.
absl::StatusOr<Board> Completed(Board board);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_POSITION_ID_H_
