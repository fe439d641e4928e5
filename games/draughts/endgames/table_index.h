#ifndef SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_INDEX_H_
#define SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_INDEX_H_

#include <compare>
#include <cstdint>

#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar::draughts {

inline constexpr int kMaxTablePieces = 6;

// What a table holds: every placement of these pieces, with White to move.
struct Material {
  int own_men = 0;
  int own_kings = 0;
  int enemy_men = 0;
  int enemy_kings = 0;

  int men() const { return own_men + enemy_men; }
  Material Swapped() const {
    return {enemy_men, enemy_kings, own_men, own_kings};
  }
  auto operator<=>(const Material&) const = default;
};

Material MaterialOf(const Board& board);

// The same position, with the board turned and the colours exchanged.
Board Flipped(const Rules& rules, const Board& board);

// Numbers a material's positions. Those with the same men are consecutive, and
// the numbers of men that would share a square are unused.
class TableIndex {
 public:
  TableIndex(const Rules& rules, const Material& material);

  int64_t men_count() const { return men_count_; }
  int64_t kings_count() const { return kings_count_; }
  int64_t size() const { return men_count_ * kings_count_; }

  // White must be to move.
  int64_t MenOf(const Board& board) const;
  int64_t KingsOf(const Board& board) const;
  int64_t Of(const Board& board) const {
    return (MenOf(board) * kings_count_) + KingsOf(board);
  }

  Board Men(int64_t number) const;
  Board WithKings(Board men, int64_t number) const;

 private:
  Squares SquaresForMen(Colour colour) const {
    return rules_.squares & ~rules_.crowning_row[colour];
  }

  const Rules& rules_;
  Material material_;
  int64_t enemy_men_count_;
  int64_t enemy_kings_count_;
  int64_t men_count_;
  int64_t kings_count_;
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_INDEX_H_
