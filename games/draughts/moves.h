#ifndef SPAR_GAMES_DRAUGHTS_MOVES_H_
#define SPAR_GAMES_DRAUGHTS_MOVES_H_

#include <array>
#include <cstdint>
#include <span>

#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// Far more than any position that has been composed.
inline constexpr int kMaxMoves = 1024;
using MoveBuffer = std::array<Move, kMaxMoves>;

// Fills the front of `room` with the legal moves, in a fixed order. If one is a
// capture, all are. Routes with the same ends and victims are one move.
std::span<Move> ListMoves(const Rules& rules, const Board& board,
                          std::span<Move> room);

// The same if they are captures, and otherwise none.
std::span<Move> ListCaptures(const Rules& rules, const Board& board,
                             std::span<Move> room);
// The legal moves after which the opponent has a capture.
std::span<Move> ListOffers(const Rules& rules, const Board& board,
                           std::span<Move> room);

// What the legal moves come to, which is quicker to find than their list.
struct Mobility {
  int moves = 0;
  Squares ends = 0;
  Squares victims = 0;
};
Mobility MobilityOf(const Rules& rules, const Board& board);

// The ends of those that ListOffers gives.
Squares Offers(const Rules& rules, const Board& board);

bool CanCapture(const Rules& rules, const Board& board);
bool CanMove(const Rules& rules, const Board& board);

// `move` must be legal.
inline Board After(const Rules& rules, Board board, Move move) {
  const Squares from = Only(From(move));
  const Squares to = Only(To(move));
  const bool king =
      ((board.kings & from) | (rules.crowning_row[board.to_move] & to)) != 0;
  board.pieces[board.to_move] ^= from ^ to;
  board.kings = (board.kings & ~(from | Captured(move))) | (king ? to : 0);
  board.to_move = Other(board.to_move);
  board.pieces[board.to_move] ^= Captured(move);
  return board;
}

// Move sequences of this length, with no regard to draws.
uint64_t Perft(const Rules& rules, const Board& board, int depth);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_MOVES_H_
