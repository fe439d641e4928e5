#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_MAT_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_MAT_H_

#include <string>

#include "games/backgammon/rules.h"
#include "games/game.h"
#include "games/record.h"

namespace spar::backgammon {

// Reads the games of any number of matches and sessions in the .mat format. The
// first player is the one in the left column.
RecordReader MatReader();

// A match, or one game for money, in the .mat format, with the first player in
// the left column unless the running score swaps them. Several may follow each
// other in a file.
//
// The format has no place for a roll that was not played, so one that was
// rolled again or conceded is left out. Nor has it one for a set-up, so that
// goes in a tag of our own. Conceding a game also concedes its match.
std::string FormatMat(const Rules& rules, const Transcript& transcript);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_MAT_H_
