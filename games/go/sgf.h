#ifndef SPAR_GAMES_GO_SGF_H_
#define SPAR_GAMES_GO_SGF_H_

#include <string>

#include "games/game.h"
#include "games/go/rules.h"

namespace spar::go {

// One game as SGF FF[4], ending in a newline. Games written one after another
// make a collection. An unfinished game has no result.
std::string FormatSgf(const Rules& rules, const Transcript& transcript);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SGF_H_
