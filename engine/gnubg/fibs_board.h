#ifndef SPAR_ENGINE_GNUBG_FIBS_BOARD_H_
#define SPAR_ENGINE_GNUBG_FIBS_BOARD_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/situation.h"

namespace spar::engine {

// The "board:" line of the FIBS server, as GNU Backgammon's external interface
// uses it.
std::string FormatFibsBoard(const backgammon::Situation& fibs);
absl::StatusOr<backgammon::Situation> ParseFibsBoard(std::string_view line);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GNUBG_FIBS_BOARD_H_
