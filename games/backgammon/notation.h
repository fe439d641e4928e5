#ifndef SPAR_GAMES_BACKGAMMON_NOTATION_H_
#define SPAR_GAMES_BACKGAMMON_NOTATION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/board.h"

namespace spar::backgammon {

// Two digits, such as "31".
std::string FormatDice(Dice dice);
absl::StatusOr<Dice> ParseDice(std::string_view text);

// As in "24/18* 13/11", "bar/22", "13/10*/9" and "6/off(2)"; "pass" for none.
std::string FormatPlay(const Board& board, Move play);

// Finds the legal play that moves the checkers as written, step by step or not.
// The bar may be 25 and off 0, stars may be left out, and no play may be no
// text. A checker whose route is not written hits on the way only if it must.
absl::StatusOr<Move> ParsePlay(const Board& board, Dice dice,
                               std::string_view text);

// Why no dice take a checker between two places, or if they are the same, why
// the one there cannot move.
std::string WhyCannotGo(const Board& board, int from, int to);

// A legal play as programs exchange it: a step for each die, with 25 for the
// bar and 0 for off, as in "25/20* 20/14". No play is no text. ParsePlay reads
// it.
std::string FormatSteps(const Board& board, Move play);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_NOTATION_H_
