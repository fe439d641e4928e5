#ifndef SPAR_GAMES_BACKGAMMON_STEP_NOTATION_H_
#define SPAR_GAMES_BACKGAMMON_STEP_NOTATION_H_

#include <string>

#include "games/backgammon/board.h"

namespace spar::backgammon {

// A legal play as programs exchange it: a step for each die, with 25 for the
// bar and 0 for off, as in "25/20* 20/14". No play is no text. ParsePlay reads
// it.
std::string FormatSteps(const Board& board, Move play);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_STEP_NOTATION_H_
