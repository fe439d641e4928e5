#ifndef SPAR_GAMES_DRAUGHTS_NOTATION_H_
#define SPAR_GAMES_DRAUGHTS_NOTATION_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

inline std::string_view NameOf(Colour colour) {
  return colour == kWhite ? "White" : "Black";
}

// A number, or a letter and a number with a1 at White's left hand.
absl::StatusOr<Square> ParseSquare(const Rules& rules, std::string_view text);

// A move's first square, and each one where it lands.
using Route = std::vector<Square>;

// Every way to make a legal move.
std::vector<Route> RoutesOf(const Rules& rules, const Board& board, Move move);

// "11-15" or "15x24", and "4x27x38x15" where the ends alone fit two captures.
std::string FormatMove(const Rules& rules, const Board& board, Move move);

// Why a move with these ends is not legal, or if they are the same, why the
// piece there cannot move.
std::string WhyIllegal(const Rules& rules, const Board& board, Square from,
                       Square to);

// Reads a move by its ends, with any of the squares where it lands on the way.
// Each of '-', 'x' and ':' may part them, and algebraic squares need nothing.
// An error says why the move is not legal, or which moves it could be.
absl::StatusOr<Move> ParseMove(const Rules& rules, const Board& board,
                               std::string_view text);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_NOTATION_H_
