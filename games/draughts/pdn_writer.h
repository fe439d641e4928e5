#ifndef SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_
#define SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_

#include <string>

#include "games/draughts/position.h"
#include "games/game.h"

namespace spar::draughts {

// One game in PDN 3.0, and an empty line.
std::string FormatPdn(const Position& start, const Transcript& transcript);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_
