#ifndef SPAR_ENGINE_ANY_GAME_GTP_ENGINE_H_
#define SPAR_ENGINE_ANY_GAME_GTP_ENGINE_H_

#include <iosfwd>

#include "absl/status/status.h"
#include "engine/module.h"

namespace spar::engine {

// The engine of a game with no protocol of its own. It has GTP's framing and
// its commands for play, with the game's own names for moves and rolls. It
// obeys the lines of a file descriptor, until `quit` or their end.
absl::Status ServeAnyGame(const ServerSetup& setup, int input,
                          std::ostream& output);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_ANY_GAME_GTP_ENGINE_H_
