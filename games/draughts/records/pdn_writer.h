#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_WRITER_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_WRITER_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "games/draughts/position.h"
#include "games/game.h"
#include "games/record.h"

namespace spar::draughts {

// One game in PDN 3.0, and an empty line. The result gives the score of the
// colour that begins under the rules first: in English draughts, Black's.
std::string FormatPdn(const Position& usual_start,
                      const Transcript& transcript);

// A game that was read from PDN, with all that the file held and an annotation
// for each move. These replace Spar's earlier ones. A better move is written as
// a variation.
absl::StatusOr<std::string> FormatAnnotatedPdn(
    const Record& record, std::span<const Annotation> annotations);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_WRITER_H_
