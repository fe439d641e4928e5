#ifndef SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_
#define SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_

#include "games/record.h"

namespace spar::go {

// Reads the one game in a file of Tygem, WBaduk or Pandanet, in any character
// set, as the SGF that says the same.
RecordReader ServerRecordReader();

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_
