#include "games/draughts/alpha_beta.h"

#include <algorithm>
#include <span>
#include <utility>

#include "games/draughts/material.h"
#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

constexpr int kWinValue = 100'000;

struct Search {
  int depth;
  std::stop_token stop;

  int Value(const Position& position, int ply, int alpha, int beta) const {
    const Rules& rules = position.rules();
    const Board& board = position.board();
    const int sign = rules.losing ? -1 : 1;
    if (position.turn() == Turn::kOver)
      return CanMove(rules, board) ? 0 : sign * (ply - kWinValue);
    if (ply >= depth && !CanCapture(rules, board))
      return MaterialLead(rules, board, board.to_move);
    MoveBuffer room;
    for (const Move move : position.LegalMoves(room)) {
      alpha = std::max(alpha, ValueOf(move, position, ply, alpha, beta));
      if (alpha >= beta || stop.stop_requested()) break;
    }
    return alpha;
  }

  int ValueOf(Move move, Position position, int ply, int alpha,
              int beta) const {
    position.Play(move);
    return -Value(position, ply + 1, -beta, -alpha);
  }
};

}  // namespace

int AlphaBetaValue(const Position& position, int depth) {
  return Search{depth, {}}.Value(position, 0, -kWinValue, kWinValue);
}

Move AlphaBetaMove(const Position& position, int depth, Random& random,
                   const std::stop_token& stop) {
  MoveBuffer room;
  const std::span<Move> moves = position.LegalMoves(room);
  if (moves.size() == 1) return moves.front();
  for (int i = static_cast<int>(moves.size()) - 1; i > 0; --i)
    std::swap(moves[i], moves[random.Below(i + 1)]);

  const Search search = {depth, stop};
  Move best = moves.front();
  int alpha = -kWinValue;
  for (const Move move : moves) {
    const int value = search.ValueOf(move, position, 0, alpha, kWinValue);
    if (value <= alpha) continue;
    alpha = value;
    best = move;
  }
  return best;
}

}  // namespace spar::draughts
