#include "games/go/scoring/area.h"

#include "absl/container/inlined_vector.h"

namespace spar::go {
namespace {

// The chains of `colour` that no number of moves in a row can capture.
template <int Words>
Bitboard<Words> UnconditionallyAlive(const Board<Words>& board, Colour colour) {
  using Cells = Bitboard<Words>;
  const Cells& stones = board.stones(colour);
  const Cells others = board.all() - stones;
  const Cells empty = board.empty();

  // A region is an eye of a chain if all its empty points are that chain's
  // liberties, so one with a point that touches no chain is nobody's eye.
  Cells small = others - board.Flood(empty - board.Beside(stones), others);
  if ((small & empty).count() < 2) return {};
  absl::InlinedVector<Cells, 32 * Words> regions;
  board.ForEachPart(small, others,
                    [&](const Cells& region) { regions.push_back(region); });
  if (regions.size() < 2) return {};

  Cells alive = stones;
  while (true) {
    Cells two_eyed;
    board.ForEachPart(board.Beside(small & empty) & alive, stones,
                      [&](const Cells& chain) {
                        const Cells beside = board.Beside(chain);
                        int eyes = 0;
                        for (const Cells& region : regions) {
                          eyes += (region & small & beside).any() &&
                                  ((region & empty) - beside).none();
                        }
                        if (eyes >= 2) two_eyed |= chain;
                      });
    if (two_eyed.none() || (alive - two_eyed).none()) return two_eyed;
    // An eye is only as safe as the weakest chain around it.
    alive = two_eyed;
    small -= board.Flood(board.Beside(stones - alive) & small, small);
  }
}

}  // namespace

template <int Words>
Bitboard<Words> Area(const Board<Words>& board, Colour colour) {
  const Bitboard<Words>& own = board.stones(colour);
  if (own.none()) return {};
  const Bitboard<Words> empty = board.empty();
  const Bitboard<Words> contested =
      board.Flood(board.Liberties(board.stones(Opponent(colour))), empty);
  return own | (empty - contested);
}

template <int Words>
Bitboard<Words> SafeTerritory(const Board<Words>& board, Colour colour) {
  using Cells = Bitboard<Words>;
  const Cells alive = UnconditionallyAlive(board, colour);
  if (alive.none()) return {};

  const Cells& stones = board.stones(colour);
  const Cells others = board.all() - stones;
  const Cells walled_in =
      others - board.Flood(board.Beside(stones - alive) & others, others);
  const Cells inner = others - board.Beside(stones);
  Cells safe = walled_in;
  board.ForEachPart(walled_in & inner, others, [&](const Cells& region) {
    if ((region & inner).count() > 1) safe -= region;
  });
  return safe;
}

template Bitboard<2> Area(const Board<2>&, Colour);
template Bitboard<4> Area(const Board<4>&, Colour);
template Bitboard<6> Area(const Board<6>&, Colour);
template Bitboard<2> SafeTerritory(const Board<2>&, Colour);
template Bitboard<4> SafeTerritory(const Board<4>&, Colour);
template Bitboard<6> SafeTerritory(const Board<6>&, Colour);

}  // namespace spar::go
