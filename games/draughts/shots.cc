#include "games/draughts/shots.h"

#include <algorithm>

#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

// Whether the attacker can force its lead in material up to `wanted`.
struct ShotSearch {
  const Rules& rules;
  Colour attacker;
  int wanted = 0;

  int Lead(const Board& board) const {
    const int king = rules.flying ? 7 : 2;  // Beyond a man's 3.
    const auto worth = [&](Squares pieces) {
      return (3 * Count(pieces)) + (king * Count(pieces & board.kings));
    };
    const int lead =
        worth(board.pieces[attacker]) - worth(board.pieces[Other(attacker)]);
    return rules.losing ? -lead : lead;
  }

  bool Succeeds(const Board& board, int sacrifices) const {
    const bool attacking = board.to_move == attacker;
    MoveBuffer room;
    std::span<const Move> moves = ListCaptures(rules, board, room);
    if (moves.empty()) {
      if (Lead(board) >= wanted) return true;
      if (!attacking || sacrifices-- == 0) return false;
      moves = ListOffers(rules, board, room);
    }
    for (const Move move : moves) {
      if (Succeeds(After(rules, board, move), sacrifices) == attacking)
        return attacking;
    }
    return !attacking;
  }
};

}  // namespace

std::span<Move> ListShots(const Rules& rules, const Board& board,
                          const ShotLimits& limits, std::span<Move> room) {
  ShotSearch search = {rules, board.to_move};
  search.wanted = search.Lead(board) + (limits.even_trades ? 0 : 1);
  const std::span<Move> offers = ListOffers(rules, board, room);
  const auto fails = [&](Move move) {
    return !search.Succeeds(After(rules, board, move), limits.sacrifices - 1);
  };
  return {offers.begin(), std::ranges::remove_if(offers, fails).begin()};
}

}  // namespace spar::draughts
