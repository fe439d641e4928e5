#ifndef SPAR_GAMES_DRAUGHTS_DRAW_CLOCK_H_
#define SPAR_GAMES_DRAUGHTS_DRAW_CLOCK_H_

#include <array>
#include <cstdint>
#include <string>

#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// The counts of moves and of repetitions by which a game is drawn.
class DrawClock {
 public:
  // No rule lets only kings move, without capturing, for longer than this.
  static constexpr int kMaxKingPlies = 80;

  // The plies of the shortest count that applies to the board.
  static int PliesAllowed(const Rules& rules, const Board& board);
  // Whether the clock after a move is as new, whatever it showed before.
  static bool RestartsAll(const Rules& rules, const Board& before, Move move);

  DrawClock(const Rules& rules, const Board& board);

  // Counts a move, and the board that it led to.
  void Tick(const Board& before, Move move, const Board& after);

  bool drawn() const { return drawn_; }
  // The rule by which it is, in words.
  std::string WhyDrawn() const;
  // Until the first count runs out, if none restarts.
  int plies_left() const;
  // How often the position has occurred before.
  int repetitions() const { return repetitions_; }
  // Plies since a man moved or a piece was taken.
  int king_plies() const { return plies_[0]; }
  // The share of that count which has run.
  float king_share() const;
  // The same for the furthest of the counts that hold only in certain endings,
  // or a negative number if none does.
  float ending_share() const;
  // Of the counts, and of the positions that have occurred twice.
  uint64_t Hash() const;

 private:
  const Rules* rules_;
  std::array<int8_t, 6> plies_ =
      {};  // For each count; -1 if it is not running.
  uint8_t repetitions_ = 0;
  bool drawn_ = false;
  uint64_t seen_twice_ = 0;  // The sum of those hashes that are there twice.
  // Hashes of the positions since a man moved or a piece was taken.
  std::array<uint64_t, kMaxKingPlies + 1> seen_ = {};
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_DRAW_CLOCK_H_
