#ifndef SPAR_GAMES_BACKGAMMON_SGF_READER_H_
#define SPAR_GAMES_BACKGAMMON_SGF_READER_H_

#include <string_view>

#include "absl/status/status.h"
#include "games/record.h"

namespace spar::backgammon {

// Reads GNU Backgammon's SGF, as ReadRecords does. White is the first player.
absl::Status ReadSgf(std::string_view file, std::string_view text,
                     const RecordOptions& options, RecordSink sink);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_SGF_READER_H_
