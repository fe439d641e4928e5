#ifndef SPAR_GAMES_BACKGAMMON_BEAR_OFF_H_
#define SPAR_GAMES_BACKGAMMON_BEAR_OFF_H_

#include <optional>

#include "games/backgammon/board.h"
#include "games/backgammon/rules.h"
#include "games/endgame_tables.h"
#include "games/game.h"

namespace spar::backgammon {

// A one-sided table: for each of the 54,264 ways to have up to 15 checkers at
// home, the chances of needing so many rolls to bear them all off, and to bear
// off the first. Each roll is played so as to need the fewest on average. It is
// built in memory, which takes less time than reading it would.
EndgameTables& BearOffTable();

// For the side on roll, before it rolls. Nothing unless the table is open and
// both sides are at home.
std::optional<Outcome> BearOffOutcome(const Rules& rules, const Board& board);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_BEAR_OFF_H_
