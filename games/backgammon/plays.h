#ifndef SPAR_GAMES_BACKGAMMON_PLAYS_H_
#define SPAR_GAMES_BACKGAMMON_PLAYS_H_

#include <span>

#include "games/backgammon/board.h"

namespace spar::backgammon {

// The ways to share four steps among 15 checkers.
inline constexpr int kMaxPlays = 3060;

// Fills the front of `room` with one play for each position that the dice can
// lead to. A play uses as many dice as can be used, and the higher of two if
// either can but not both. If none can, the one play is kNoPlay.
std::span<Move> ListPlays(const Board& board, Dice dice, std::span<Move> room);

// The steps that one die allows, whether or not they begin a legal play.
absl::InlinedVector<Step, kCheckers> ListSteps(const Board& board, int die);

// The board after a legal play, still as the side that made it sees it.
Board After(Board board, Move play);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_PLAYS_H_
