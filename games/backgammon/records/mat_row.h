#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_MAT_ROW_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_MAT_ROW_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/backgammon/records/score_sheet.h"

namespace spar::backgammon {

// The entries in one row of a .mat file, less its number: " 41: 6/5 5/1*  62:".
// They get their kinds, sides and contents, but not their places.
absl::StatusOr<std::vector<Entry>> ParseMatRow(std::string_view row);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_MAT_ROW_H_
