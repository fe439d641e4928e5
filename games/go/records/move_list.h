#ifndef SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_
#define SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_

#include "games/record.h"

namespace spar::go {

// Reads one game of Go as plain text: its moves, with or without their numbers.
//
// The options must give the game, as a list does not tell its board. Their
// notation is "english", "japanese", "chinese" or "gtp", or empty for the one
// that the moves show. The record's tag "notation" says which was read.
RecordReader MoveListReader();

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_
