#ifndef SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_
#define SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "games/record.h"

// One game of Go as plain text: its moves, with or without their numbers.

namespace spar::go {

// Whether the text begins as such a list does.
bool IsMoveList(std::string_view text);

// `options` must give the game, as a list does not tell its board. Their
// notation is "english", "japanese", "chinese" or "gtp", or empty for the one
// that the moves show. The record's tag "notation" says which was read.
absl::StatusOr<Record> ReadMoveList(std::string_view file,
                                    std::string_view text,
                                    const RecordOptions& options);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_MOVE_LIST_H_
