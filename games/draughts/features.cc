#include "games/draughts/features.h"

#include <algorithm>
#include <bit>
#include <bitset>

#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

constexpr int kDirections = kSteps.size();
constexpr PointBits kOnBoard = PointBits{1} << (2 * kPlanesPerSquare);

// Twice the cell in which a side sees a square, and 1 for its lower square.
constexpr int PlaceOf(int size, Colour viewer, Square square) {
  if (viewer == kBlack) square = SquareAt(size - 1, size - 2) - square;
  const int row = RowOf(square);
  return ((row / 2) * size) + (2 * (ColumnOf(square) / 2)) + (row % 2);
}

// A board as one side sees it.
struct Viewpoint {
  constexpr Viewpoint(int size, Colour viewer) {
    for (int row = 0; row < size; ++row) {
      const int advance = viewer == kBlack ? row : size - 1 - row;
      for (int bit = 0; bit < std::ssize(advance_bits); ++bit) {
        if ((advance >> bit) % 2 == 1) advance_bits[bit] |= Rows(size, row, 1);
      }
      ForEach(Rows(size, row, 1), [&](Square square) {
        const int place = places[square] = PlaceOf(size, viewer, square);
        bytes[place] = (8 * (square % 8)) + (square / 8);
      });
    }
  }

  // The number of rows that each of its men has advanced, summed.
  int Tempo(Squares men) const {
    int rows = 0;
    for (int bit = 0; bit < std::ssize(advance_bits); ++bit)
      rows += Count(men & advance_bits[bit]) << bit;
    return rows;
  }

  // The squares with each bit of that number. The first are the upper ones.
  std::array<Squares, 4> advance_bits = {};
  std::array<uint8_t, 64> places = {};  // By square.
  std::array<uint8_t, 64> bytes = {};   // By place: its byte in Transposed.
};

const Viewpoint& ViewpointOf(const Rules& rules, Colour viewer) {
  static constexpr std::array<Viewpoint, 4> kViewpoints = {
      {{8, kWhite}, {8, kBlack}, {10, kWhite}, {10, kBlack}}};
  return kViewpoints[(rules.size == 8 ? 0 : 2) + viewer];
}

// A byte for each square, whose bits are the planes that hold it.
std::array<uint8_t, 64> Transposed(
    std::array<Squares, kPlanesPerSquare> planes) {
  const auto swap_blocks = [&](int side, Squares low) {
    for (int i = 0; i < kPlanesPerSquare; ++i) {
      if ((i & side) != 0) continue;
      const Squares swapped = ((planes[i] >> side) ^ planes[i + side]) & low;
      planes[i] ^= swapped << side;
      planes[i + side] ^= swapped;
    }
  };
  swap_blocks(1, 0x5555555555555555);
  swap_blocks(2, 0x3333333333333333);
  swap_blocks(4, 0x0f0f0f0f0f0f0f0f);
  return std::bit_cast<std::array<uint8_t, 64>>(planes);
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
  return (ViewpointOf(rules, board.to_move).places[To(move)] * kDirections) +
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
  Board passed = board;
  passed.to_move = Other(board.to_move);
  const Mobility own = MobilityOf(rules, board);
  const Mobility enemy = MobilityOf(rules, passed);
  const std::array<Squares, kPlanesPerSquare> planes = {
      board.own() & ~board.kings,   board.own() & board.kings,
      board.enemy() & ~board.kings, board.enemy() & board.kings,
      own.victims | enemy.victims,  own.ends,
      Offers(rules, board),         enemy.ends};
  const std::array<uint8_t, 64> bytes = Transposed(planes);
  const Viewpoint& view = ViewpointOf(rules, board.to_move);
  for (size_t point = 0; point < points.size(); ++point) {
    points[point] = kOnBoard | bytes[view.bytes[2 * point]] |
                    (bytes[view.bytes[(2 * point) + 1]] << kPlanesPerSquare);
  }

  const auto size = static_cast<float>(rules.size);
  globals[kKingCount] = clock.king_share();
  const float ending_share = clock.ending_share();
  globals[kInEnding] = ending_share >= 0;
  globals[kEndingCount] = std::max(ending_share, 0.0F);
  globals[kRepeated] = clock.repetitions() > 0;
  for (int plane = kOwnMan; plane <= kEnemyKing; ++plane)
    globals[kOwnMen + plane] = Count(planes[plane]) / size;
  globals[kPieceLead] =
      std::clamp(Count(board.own()) - Count(board.enemy()), -4, 4) / 2.0F;
  globals[kMustCapture] = own.victims != 0;
  globals[kOwnMoves] = std::min(own.moves / size, 3.0F);
  globals[kEnemyMoves] = std::min(enemy.moves / size, 3.0F);
  globals[kTempoLead] =
      (view.Tempo(planes[kOwnMan]) -
       ViewpointOf(rules, passed.to_move).Tempo(planes[kEnemyMan])) /
      16.0F;
  globals[kOpposition] = Count(board.occupied() & view.advance_bits[0]) % 2;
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
