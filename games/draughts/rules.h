#ifndef SPAR_GAMES_DRAUGHTS_RULES_H_
#define SPAR_GAMES_DRAUGHTS_RULES_H_

#include <array>
#include <span>
#include <string_view>

#include "games/draughts/board.h"

namespace spar::draughts {

// Whose rules say when a game that goes nowhere is drawn.
enum class DrawCode : uint8_t { kEnglish, kBrazilian, kInternational };

constexpr Squares Rows(int size, int first, int count) {
  Squares squares = 0;
  for (int row = first; row < first + count; ++row) {
    for (int column = 1 - (row % 2); column < size; column += 2)
      squares |= Only(SquareAt(row, column));
  }
  return squares;
}

struct Rules {
  std::string_view name;
  int size = 8;
  Colour first = kWhite;
  // Kings move any distance, men capture backwards too, and a capture must take
  // as many pieces as can be taken.
  bool flying = false;
  bool losing = false;  // The side with no move wins.
  DrawCode draws = DrawCode::kEnglish;

  Squares squares = Rows(size, 0, size);
  std::array<Squares, 2> crowning_row = {Rows(size, 0, 1),
                                         Rows(size, size - 1, 1)};

  constexpr Board start() const {
    const int rows = (size / 2) - 1;
    return {.pieces = {Rows(size, size - rows, rows), Rows(size, 0, rows)},
            .to_move = first};
  }

  // Squares as players number them: from 1, by rows from Black's side.
  constexpr int square_count() const { return size * size / 2; }
  constexpr int NumberOf(Square square) const {
    return (((RowOf(square) * size) + ColumnOf(square)) / 2) + 1;
  }
  constexpr Square Numbered(int number) const {
    const int row = (number - 1) / (size / 2);
    return SquareAt(row, (2 * ((number - 1) % (size / 2))) + 1 - (row % 2));
  }
};

inline constexpr Rules kEnglish = {.name = "english", .first = kBlack};
inline constexpr Rules kLosing = {
    .name = "losing", .first = kBlack, .losing = true};
inline constexpr Rules kPolish = {
    .name = "polish", .flying = true, .draws = DrawCode::kBrazilian};
inline constexpr Rules kInternational = {.name = "international",
                                         .size = 10,
                                         .flying = true,
                                         .draws = DrawCode::kInternational};

inline constexpr std::array kAllRules = {&kEnglish, &kLosing, &kPolish,
                                         &kInternational};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RULES_H_
