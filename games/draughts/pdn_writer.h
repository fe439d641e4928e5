#ifndef SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_
#define SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_

#include <span>
#include <string>

#include "games/draughts/position.h"
#include "games/game.h"
#include "games/record.h"

namespace spar::draughts {

// One game in PDN 3.0, and an empty line. The result gives the score of the
// colour that begins under the rules first: in English draughts, Black's.
std::string FormatPdn(const Position& usual_start,
                      const Transcript& transcript);

// The same for a game of draughts that was read, with its own tags and one
// annotation for each move. A better move is written as a variation.
std::string FormatAnnotatedPdn(const Record& record,
                               std::span<const Annotation> annotations);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_PDN_WRITER_H_
