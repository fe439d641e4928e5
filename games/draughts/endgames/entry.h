#ifndef SPAR_GAMES_DRAUGHTS_ENDGAMES_ENTRY_H_
#define SPAR_GAMES_DRAUGHTS_ENDGAMES_ENTRY_H_

#include <cstdint>

#include "games/draughts/board.h"
#include "games/draughts/draw_clock.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

// A table's byte for one position: whether the side to move would win, draw or
// lose with the draw rules off. A win or a loss also has the plies until a move
// restarts every count of the draw clock, or ends the game. The winner makes
// them as few as it can, and the loser as many.
class Entry {
 public:
  // The plies where a count that has only just begun would run out first, here
  // or later in the game.
  static constexpr int kSlow = DrawClock::kMaxKingPlies + 1;

  Entry() = default;  // A draw.
  static Entry Decisive(bool won, int plies) {
    return Entry(1 + (2 * plies) + (won ? 1 : 0));
  }
  static Entry WithNoMove(const Rules& rules) {
    return Decisive(rules.losing, 0);
  }

  bool drawn() const { return byte_ == 0; }
  bool won() const { return !drawn() && byte_ % 2 == 0; }
  bool lost() const { return byte_ % 2 == 1; }
  int plies() const { return (byte_ - 1) / 2; }

  // The entry of a move that leads here and restarts no count, from a position
  // with this DrawClock::PliesAllowed.
  Entry OnePlyEarlier(int allowed) const {
    if (drawn()) return {};
    return Decisive(lost(), plies() < allowed ? plies() + 1 : kSlow);
  }

  bool operator==(const Entry&) const = default;

 private:
  explicit Entry(int byte) : byte_(byte) {}

  uint8_t byte_ = 0;
};

// What a move is worth to its player, given the entry of the board after it.
inline Entry EntryOfMove(const Rules& rules, const Board& board, Move move,
                         Entry reply) {
  if (reply.drawn()) return {};
  if (reply.plies() != Entry::kSlow &&
      DrawClock::RestartsAll(rules, board, move))
    return Entry::Decisive(reply.lost(), 1);
  return reply.OnePlyEarlier(DrawClock::PliesAllowed(rules, board));
}

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ENDGAMES_ENTRY_H_
