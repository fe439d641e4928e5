#ifndef SPAR_GAMES_GO_RECORDS_SGF_READER_H_
#define SPAR_GAMES_GO_RECORDS_SGF_READER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "games/formats/sgf_tree.h"
#include "games/record.h"

namespace spar::go {

// Reads and checks the main line of a game of Go. Where the header leaves ko or
// suicide open, the game gets the strictest rules under which it is legal.
absl::StatusOr<Record> ReadSgf(std::string_view file, const SgfGame& game,
                               const RecordOptions& options);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_READER_H_
