#ifndef SPAR_GAMES_BACKGAMMON_MAT_WRITER_H_
#define SPAR_GAMES_BACKGAMMON_MAT_WRITER_H_

#include <string>

#include "games/backgammon/rules.h"
#include "games/game.h"

namespace spar::backgammon {

std::string FormatMat(const Rules& rules, const Transcript& transcript);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_MAT_WRITER_H_
