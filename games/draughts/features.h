#ifndef SPAR_GAMES_DRAUGHTS_FEATURES_H_
#define SPAR_GAMES_DRAUGHTS_FEATURES_H_

#include <span>

#include "base/encoding.h"
#include "games/draughts/board.h"
#include "games/draughts/draw_clock.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// The network sees the board with the mover at the bottom. Half of the squares
// are never used, so each of its points is a cell of 2x2 squares, with one dark
// square in its upper row and one in its lower. That makes it four times as
// fast. No symmetry keeps both the dark squares and the direction of play.

// The upper square's planes come first, then the lower's, and last a plane of
// ones that shows where the board ends.
enum Plane : uint8_t {
  kOwnMan,
  kOwnKing,
  kEnemyMan,
  kEnemyKing,
  kEnPrise,   // A piece that the other side could take, were it to move.
  kOwnEnd,    // A legal move ends here.
  kOffer,     // One that leaves the opponent a capture does.
  kEnemyEnd,  // A move of the opponent's would, were it to move.
  kPlanesPerSquare,
};

enum Global : uint8_t {
  kKingCount,    // DrawClock::king_share.
  kInEnding,     // Whether an ending's count is running.
  kEndingCount,  // DrawClock::ending_share, or 0.
  kRepeated,     // Whether the position has occurred before.
  kOwnMen,       // These four are divided by the board's size.
  kOwnKings,
  kEnemyMen,
  kEnemyKings,
  kPieceLead,  // Own pieces less the opponent's, halved and within +-2.
  kMustCapture,
  kOwnMoves,    // Legal moves divided by the board's size, and at most 3.
  kEnemyMoves,  // The same, were the opponent to move.
  kTempoLead,   // Rows advanced by own men less the opponent's, over 16.
  kOpposition,  // Whether an odd number of pieces stand on upper squares.
  kGlobalCount,
};

Encoding MakeEncoding(const Rules& rules);

void EncodeFeatures(const Rules& rules, const Board& board,
                    const DrawClock& clock, std::span<PointBits> points,
                    std::span<float> globals);

// The policy has a logit for each square where a move can end and each of
// kSteps by which it can arrive. A capture that shares both with one earlier in
// ListMoves takes the next index that is free.
int PolicyIndexOf(const Rules& rules, const Board& board, Move move);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_FEATURES_H_
