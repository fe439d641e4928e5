#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_

#include <string_view>

#include "absl/status/status.h"
#include "games/record.h"

namespace spar::backgammon {

// Whether the text begins, but for comments, as "7 point match" does.
bool IsMat(std::string_view text);

// Reads the games of any number of matches and sessions in the .mat format, as
// ReadRecords does. The first player is the one in the left column.
absl::Status ReadMat(std::string_view file, std::string_view text,
                     const RecordOptions& options, RecordSink sink);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
