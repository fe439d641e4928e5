#include "engine/go_choice.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "search/root_moves.h"

namespace spar {
namespace {

constexpr float kNoChance = 0.02F;

float ChanceOfBestMove(const GoSearch& search) {
  return RootMovesOf(search.puct()).front().outcome.chances[0];
}

// For a referee who may or may not lift the dead stones.
absl::StatusOr<Move> MoveForEitherCount(GoSearch& search) {
  const go::Position& position = search.position();
  const Move best = search.puct().BestMove();
  const bool passes = best == position.rules().pass();
  if (!passes &&
      (position.passes() == 0 || ChanceOfBestMove(search) > kNoChance))
    return best;

  SPAR_ASSIGN_OR_RETURN(const StoneVerdict verdict,
                        search.judge().Examine(position));
  const float side = SignOf(position.turn());
  const float counted = side * verdict.count.score;
  const float expected =
      side * (std::reduce(verdict.ownership.begin(), verdict.ownership.end()) -
              position.Compensation());
  const bool judge_knows_better =
      passes ? counted <= 0 && expected > 0 : counted < 0;
  if (!judge_knows_better) return best;
  return search.judge().MoveOrPass(search.puct());
}

// The search's choice among `moves`, or among all if there are none.
absl::StatusOr<Move> BestAmong(std::vector<Move> moves, GoSearch& search,
                               const GoGame& game, GoTask task) {
  task.filter = [moves = std::move(moves)](Turn, int ply, Move move) {
    return ply > 0 || std::ranges::count(moves, move) > 0;
  };
  SPAR_RETURN_IF_ERROR(search.Run(game, task));
  return search.puct().BestMove();
}

// Neither a pass, nor a stone in one of the mover's own eyes.
std::vector<Move> UsefulStones(const go::Position& position) {
  std::vector<Move> moves(position.rules().points() + 1);
  moves.resize(position.PlausibleMoves(moves).size());
  std::erase(moves, position.rules().pass());
  return moves;
}

}  // namespace

absl::StatusOr<Move> ChooseGoMove(GoSearch& search, const GoGame& game,
                                  GoTask task) {
  SPAR_RETURN_IF_ERROR(search.Run(game, task));
  if (task.filter) return search.puct().BestMove();
  const bool lifted =
      game.friendly_pass || game.rules.scoring == go::Scoring::kTerritory;
  SPAR_ASSIGN_OR_RETURN(const Move move,
                        lifted ? search.judge().MoveOrPass(search.puct())
                               : MoveForEitherCount(search));
  if (move == game.rules.pass() || !search.position().WinningMove())
    return move;

  // With a winning pass at hand, the search has hardly looked at the stones.
  SPAR_ASSIGN_OR_RETURN(const Move stone,
                        BestAmong(UsefulStones(search.position()), search, game,
                                  std::move(task)));
  return ChanceOfBestMove(search) >= 0.5F ? stone : game.rules.pass();
}

absl::StatusOr<Move> ChooseCleanUpMove(GoSearch& search, const GoGame& game,
                                       GoTask task) {
  const std::unique_ptr<go::Position> position = game.Resumed();
  SPAR_ASSIGN_OR_RETURN(const StoneVerdict verdict,
                        search.judge().Examine(*position));
  const bool work_left = std::ranges::any_of(verdict.dead, [&](Move point) {
    return position->StoneAt(point) != game.mover;
  });
  if (work_left)
    return BestAmong(UsefulStones(*position), search, game, std::move(task));
  SPAR_RETURN_IF_ERROR(search.Run(game, task));
  return MoveForEitherCount(search);
}

}  // namespace spar
