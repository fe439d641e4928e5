#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_

#include "games/record.h"

namespace spar::draughts {

// Plays the main line of each game in a file of PDN. A game whose tags name no
// rules is read by the likeliest under which it is legal.
RecordReader PdnReader();

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_
