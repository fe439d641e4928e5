#ifndef SPAR_GAMES_GO_RECORDS_SGF_H_
#define SPAR_GAMES_GO_RECORDS_SGF_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "games/go/rules.h"
#include "games/record.h"

namespace spar::go {

// One game as SGF FF[4] in UTF-8, ending in a newline. Games written one after
// another make a collection. An unfinished game has no result. The transcript's
// start must be a position under these rules. White gets `bonus` for the rules'
// handicap on top of their komi, which needs area scoring.
std::string FormatSgf(const Rules& rules, const Transcript& transcript,
                      HandicapBonus bonus = HandicapBonus::kNone);

// Such as "pd", and "" for a pass.
std::string FormatSgfPoint(const Rules& rules, Move move);

// The record's whole SGF, in FF[4] and UTF-8, with an annotation added to each
// move of its main line. A better move becomes a last variation.
absl::StatusOr<std::string> FormatAnnotatedSgf(
    const Record& record, std::span<const Annotation> annotations);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_H_
