#ifndef SPAR_GAMES_DRAUGHTS_FEN_H_
#define SPAR_GAMES_DRAUGHTS_FEN_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// PDN's FEN: the side to move and each colour's squares, with K before a king,
// as in "B:W21-32:BK1,2". It also reads algebraic squares, and "start". A man
// on its crowning row is refused.
absl::StatusOr<Board> ParseFen(const Rules& rules, std::string_view text);

// White's squares and then Black's, each in order and without ranges.
std::string FormatFen(const Rules& rules, const Board& board);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_FEN_H_
