#ifndef SPAR_GAMES_BACKGAMMON_XGID_H_
#define SPAR_GAMES_BACKGAMMON_XGID_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/situation.h"

namespace spar::backgammon {

// eXtreme Gammon's ID, with or without its "XGID=":
//   XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10

// Whether the text is meant as one, however badly it is written.
bool IsXgid(std::string_view text);
absl::StatusOr<Situation> ParseXgid(std::string_view text);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_XGID_H_
