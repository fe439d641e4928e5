#ifndef SPAR_GAMES_BACKGAMMON_IDS_H_
#define SPAR_GAMES_BACKGAMMON_IDS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/board.h"
#include "games/backgammon/situation.h"

namespace spar::backgammon {

// GNU Backgammon's position ID, such as "4HPwATDgc/ABMA" for the start.
std::string FormatPositionId(const Board& board);
absl::StatusOr<Board> ParsePositionId(std::string_view id);

// Counts the checkers that are not on the board as borne off. Refuses more than
// 15 to a side, a point that both sides hold, and a board with no checkers at
// all.
absl::StatusOr<Board> Completed(Board board);

// GNU Backgammon's match ID, such as "cAkLAAAAAAAE", tells all but the board,
// which is that of the position ID beside it.
absl::StatusOr<Situation> ParseMatchId(std::string_view id, const Board& board);
// With the side on roll as player 1.
std::string FormatMatchId(const Situation& situation);

// eXtreme Gammon's ID, with or without its "XGID=":
//   XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10

// Whether the text is meant as one, however badly it is written.
bool IsXgid(std::string_view text);
absl::StatusOr<Situation> ParseXgid(std::string_view text);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_IDS_H_
