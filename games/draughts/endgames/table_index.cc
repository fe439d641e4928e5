#include "games/draughts/endgames/table_index.h"

#include <array>

namespace spar::draughts {
namespace {

// There are kChoose[k][n] sets of k squares out of n.
constexpr auto kChoose = [] {
  std::array<std::array<int64_t, 51>, kMaxTablePieces + 1> choose = {};
  choose[0].fill(1);
  for (size_t k = 1; k < choose.size(); ++k) {
    for (size_t n = 1; n < choose[k].size(); ++n)
      choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
  }
  return choose;
}();

// The combinatorial number system.
int64_t Rank(Squares set, Squares among) {
  int64_t rank = 0;
  int k = 0;
  ForEach(set, [&](Square square) {
    rank += kChoose[++k][Count(among & (Only(square) - 1))];
  });
  return rank;
}

Squares Unrank(int64_t rank, int k, Squares among) {
  Squares set = 0;
  for (int n = Count(among) - 1; k > 0; --n) {
    const Squares highest = std::bit_floor(among);
    among ^= highest;
    if (rank < kChoose[k][n]) continue;
    rank -= kChoose[k--][n];
    set |= highest;
  }
  return set;
}

}  // namespace

Material MaterialOf(const Board& board) {
  return {Count(board.own() & ~board.kings), Count(board.own() & board.kings),
          Count(board.enemy() & ~board.kings),
          Count(board.enemy() & board.kings)};
}

Board Flipped(const Rules& rules, const Board& board) {
  const Square last = SquareAt(rules.size - 1, rules.size - 2);
  const auto turned = [last](Squares set) {
    Squares result = 0;
    ForEach(set, [&](Square square) { result |= Only(last - square); });
    return result;
  };
  return {
      .pieces = {turned(board.pieces[kBlack]), turned(board.pieces[kWhite])},
      .kings = turned(board.kings),
      .to_move = Other(board.to_move)};
}

TableIndex::TableIndex(const Rules& rules, const Material& material)
    : rules_(rules), material_(material) {
  const int for_men = Count(SquaresForMen(kWhite));
  const int for_kings = rules.square_count() - material.men();
  enemy_men_count_ = kChoose[material.enemy_men][for_men];
  men_count_ = kChoose[material.own_men][for_men] * enemy_men_count_;
  enemy_kings_count_ =
      kChoose[material.enemy_kings][for_kings - material.own_kings];
  kings_count_ = kChoose[material.own_kings][for_kings] * enemy_kings_count_;
}

int64_t TableIndex::MenOf(const Board& board) const {
  const auto rank = [&](Colour colour) {
    return Rank(board.pieces[colour] & ~board.kings, SquaresForMen(colour));
  };
  return (rank(kWhite) * enemy_men_count_) + rank(kBlack);
}

int64_t TableIndex::KingsOf(const Board& board) const {
  const Squares free = rules_.squares & ~(board.occupied() & ~board.kings);
  const Squares own = board.own() & board.kings;
  return (Rank(own, free) * enemy_kings_count_) +
         Rank(board.enemy() & board.kings, free & ~own);
}

Board TableIndex::Men(int64_t number) const {
  return {.pieces = {Unrank(number / enemy_men_count_, material_.own_men,
                            SquaresForMen(kWhite)),
                     Unrank(number % enemy_men_count_, material_.enemy_men,
                            SquaresForMen(kBlack))}};
}

Board TableIndex::WithKings(Board men, int64_t number) const {
  const Squares free = rules_.squares & ~men.occupied();
  const Squares own =
      Unrank(number / enemy_kings_count_, material_.own_kings, free);
  const Squares enemy =
      Unrank(number % enemy_kings_count_, material_.enemy_kings, free & ~own);
  return {.pieces = {men.pieces[kWhite] | own, men.pieces[kBlack] | enemy},
          .kings = own | enemy};
}

}  // namespace spar::draughts
