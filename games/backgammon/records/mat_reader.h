#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "games/backgammon/records/score_sheet.h"
#include "games/record.h"

namespace spar::backgammon {

// The entries in one row of a .mat file, less its number: " 41: 6/5 5/1*  62:".
// They get their kinds, sides and contents, but not their places.
absl::StatusOr<std::vector<Entry>> ParseMatRow(std::string_view row);

// Whether the text begins, but for comments, as "7 point match" does.
bool IsMat(std::string_view text);

// Reads the games of any number of matches and sessions in the .mat format, as
// ReadRecords does. The first player is the one in the left column.
absl::Status ReadMat(std::string_view file, std::string_view text,
                     const RecordOptions& options, RecordSink sink);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_MAT_READER_H_
