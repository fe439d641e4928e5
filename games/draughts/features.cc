#include "games/draughts/features.h"

#include <algorithm>
#include <bitset>

#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

constexpr int kDirections = kSteps.size();
constexpr PointBits kOnBoard = PointBits{1} << (2 * kPlanesPerSquare);

// Twice the cell in which the mover sees a square, and 1 for its lower square.
int PlaceOf(const Rules& rules, const Board& board, Square square) {
  if (board.to_move == kBlack)
    square = SquareAt(rules.size - 1, rules.size - 2) - square;
  const int row = RowOf(square);
  return ((row / 2) * rules.size) + (2 * (ColumnOf(square) / 2)) + (row % 2);
}

// What the side to move can do.
struct Options {
  int count = 0;
  Squares ends = 0;
  Squares victims = 0;
};

Options Summarise(std::span<const Move> moves) {
  Options options = {.count = static_cast<int>(moves.size())};
  for (const Move move : moves) {
    options.ends |= Only(To(move));
    options.victims |= Captured(move);
  }
  return options;
}

int Tempo(const Rules& rules, const Board& board, Colour colour) {
  int rows = 0;
  ForEach(board.pieces[colour] & ~board.kings, [&](Square man) {
    rows += colour == kBlack ? RowOf(man) : rules.size - 1 - RowOf(man);
  });
  return rows;
}

// A capture arrives from the first of its victims that it has in line.
int ArrivalOf(const Rules& rules, const Board& board, Move move) {
  const Squares behind =
      Captured(move) != 0 ? Captured(move) : Only(From(move));
  const Squares open =
      (rules.squares & ~board.occupied()) | (Only(From(move)) & ~behind);
  for (int direction = 0; direction < kDirections; ++direction) {
    Squares at = Shift(Only(To(move)), -kSteps[direction]);
    while (rules.flying && (at & open) != 0) at = Shift(at, -kSteps[direction]);
    if ((at & behind) != 0)
      return board.to_move == kWhite ? direction : kDirections - 1 - direction;
  }
  return 0;
}

int NaturalIndex(const Rules& rules, const Board& board, Move move) {
  return (PlaceOf(rules, board, To(move)) * kDirections) +
         ArrivalOf(rules, board, move);
}

}  // namespace

Encoding MakeEncoding(const Rules& rules) {
  return {.version = 1,
          .height = rules.size / 2,
          .width = rules.size / 2,
          .planes = (2 * kPlanesPerSquare) + 1,
          .globals = kGlobalCount,
          .policy_planes = 2 * kDirections,
          .outcomes = 3};
}

void EncodeFeatures(const Rules& rules, const Board& board,
                    const DrawClock& clock, std::span<PointBits> points,
                    std::span<float> globals) {
  MoveBuffer room;
  Board passed = board;
  passed.to_move = Other(board.to_move);
  const Options enemy = Summarise(ListMoves(rules, passed, room));
  const std::span<const Move> moves = ListMoves(rules, board, room);
  const Options own = Summarise(moves);
  Squares offers = 0;
  for (const Move move : moves) {
    if (CanCapture(rules, After(rules, board, move))) offers |= Only(To(move));
  }

  const std::array<Squares, kPlanesPerSquare> planes = {
      board.own() & ~board.kings,
      board.own() & board.kings,
      board.enemy() & ~board.kings,
      board.enemy() & board.kings,
      own.victims | enemy.victims,
      own.ends,
      offers,
      enemy.ends};
  std::ranges::fill(points, kOnBoard);
  for (int plane = 0; plane < kPlanesPerSquare; ++plane) {
    ForEach(planes[plane], [&](Square square) {
      const int place = PlaceOf(rules, board, square);
      points[place / 2] |= 1U << (((place % 2) * kPlanesPerSquare) + plane);
    });
  }

  const auto size = static_cast<float>(rules.size);
  globals[kKingCount] = clock.king_share();
  globals[kInEnding] = clock.ending_share() >= 0;
  globals[kEndingCount] = std::max(clock.ending_share(), 0.0F);
  globals[kRepeated] = clock.repetitions() > 0;
  for (int plane = kOwnMan; plane <= kEnemyKing; ++plane)
    globals[kOwnMen + plane] = Count(planes[plane]) / size;
  globals[kPieceLead] =
      std::clamp(Count(board.own()) - Count(board.enemy()), -4, 4) / 2.0F;
  globals[kMustCapture] = own.victims != 0;
  globals[kOwnMoves] = std::min(own.count / size, 3.0F);
  globals[kEnemyMoves] = std::min(enemy.count / size, 3.0F);
  globals[kTempoLead] = (Tempo(rules, board, board.to_move) -
                         Tempo(rules, board, passed.to_move)) /
                        16.0F;
  int on_upper_squares = 0;
  ForEach(board.occupied(), [&](Square square) {
    on_upper_squares += (RowOf(square) + board.to_move + 1) % 2;
  });
  globals[kOpposition] = on_upper_squares % 2;
}

int PolicyIndexOf(const Rules& rules, const Board& board, Move move) {
  if (Captured(move) == 0) return NaturalIndex(rules, board, move);
  const int size = rules.square_count() * kDirections;
  MoveBuffer room;
  std::bitset<kInternational.square_count() * kDirections> taken;
  int index = 0;
  for (const Move listed : ListMoves(rules, board, room)) {
    index = NaturalIndex(rules, board, listed);
    for (int tries = 0; taken[index] && tries < size; ++tries)
      index = (index + 1) % size;
    if (listed == move) break;
    taken[index] = true;
  }
  return index;
}

}  // namespace spar::draughts
