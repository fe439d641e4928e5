#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_

#include "games/record.h"

namespace spar::backgammon {

// Reads the games of any number of matches and sessions in the .mat format. The
// first player is the one in the left column.
RecordReader MatReader();

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
