#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_SGF_READER_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_SGF_READER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "games/formats/sgf.h"
#include "games/record.h"

namespace spar::backgammon {

// Reads a game in GNU Backgammon's SGF. White is the first player.
absl::StatusOr<Record> ReadSgf(std::string_view file, const SgfGame& game,
                               const RecordOptions& options);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_SGF_READER_H_
