#ifndef SPAR_GAMES_DRAUGHTS_BOARD_H_
#define SPAR_GAMES_DRAUGHTS_BOARD_H_

#include <array>
#include <bit>
#include <cstdint>

#include "games/game.h"

namespace spar::draughts {

// A set of dark squares. With White at the bottom, the square in row r from the
// top and column c from the left is bit (11 * r + c - 1) / 2. That leaves a gap
// after every two rows, so each diagonal step is one shift, and a step off the
// side falls into a gap. An 8x8 board is the top left corner of the 10x10.
using Squares = uint64_t;
using Square = int;  // A bit's number.

constexpr Square SquareAt(int row, int column) {
  return ((11 * row) + column - 1) / 2;
}
constexpr int RowOf(Square square) { return ((2 * square) + 1) / 11; }
constexpr int ColumnOf(Square square) { return ((2 * square) + 1) % 11; }

constexpr Squares Only(Square square) { return Squares{1} << square; }
constexpr bool Has(Squares set, Square square) {
  return (set & Only(square)) != 0;
}
constexpr int Count(Squares set) { return std::popcount(set); }
constexpr Square First(Squares set) { return std::countr_zero(set); }

constexpr void ForEach(Squares set, auto visit) {
  for (; set != 0; set &= set - 1) visit(First(set));
}

// Up and left, up and right, down and left, down and right.
inline constexpr std::array<int, 4> kSteps = {-6, -5, 5, 6};

// The result may hold bits that are not squares.
constexpr Squares Shift(Squares set, int step) {
  return step > 0 ? set << step : set >> -step;
}

enum Colour : uint8_t { kWhite, kBlack };

constexpr Colour Other(Colour colour) {
  return colour == kWhite ? kBlack : kWhite;
}
constexpr bool IsForward(Colour colour, int step) {
  return (colour == kWhite) == (step < 0);
}

struct Board {
  std::array<Squares, 2> pieces = {};  // By colour.
  Squares kings = 0;                   // Of both.
  Colour to_move = kWhite;

  Squares own() const { return pieces[to_move]; }
  Squares enemy() const { return pieces[Other(to_move)]; }
  Squares occupied() const { return pieces[kWhite] | pieces[kBlack]; }

  bool operator==(const Board&) const = default;
};

// A move is its two ends and the pieces that it takes, whatever its route. No
// piece in the top row can be taken, so those five bits are left out.
constexpr Move MakeMove(Square from, Square to, Squares captured = 0) {
  return from | (to << 6) | ((captured >> 5) << 12);
}
constexpr Square From(Move move) { return static_cast<Square>(move & 63); }
constexpr Square To(Move move) { return static_cast<Square>((move >> 6) & 63); }
constexpr Squares Captured(Move move) { return (move >> 12) << 5; }

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_BOARD_H_
