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

bool LiftsTheDead(const GoGame& game) {
  return game.friendly_pass || game.rules.scoring == go::Scoring::kTerritory;
}

// The mover's prospects, should the game stop here and the dead be lifted.
struct Prospects {
  bool wins_the_count;
  bool deserves_to_win;  // With the open areas shared out by the network.
  bool wide_open;        // More counts for nobody than dame would explain.
};

absl::StatusOr<Prospects> ProspectsOf(GoSearch& search) {
  const go::Position& position = search.position();
  SPAR_ASSIGN_OR_RETURN(const StoneVerdict verdict,
                        search.judge().Examine(position));
  const float side = SignOf(position.turn());
  const float owned =
      std::reduce(verdict.ownership.begin(), verdict.ownership.end());
  return Prospects{
      .wins_the_count = side * verdict.count.score > 0,
      .deserves_to_win = side * (owned - position.Compensation()) > 0,
      .wide_open =
          std::ranges::count(verdict.count.owners, 0) > position.rules().size};
}

// For a referee who may or may not lift the dead stones. The search would never
// answer a pass with a pass that loses, but fill its own eyes first.
absl::StatusOr<Move> MoveForEitherCount(GoSearch& search) {
  const Move best = search.puct().BestMove();
  const bool passes = best == search.position().rules().pass();
  if (!passes &&
      (search.position().passes() == 0 || ChanceOfBestMove(search) > kNoChance))
    return best;
  SPAR_ASSIGN_OR_RETURN(const Prospects prospects, ProspectsOf(search));
  if (prospects.wins_the_count || passes != prospects.deserves_to_win)
    return best;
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

// Where a pass wins as the board stands, the search has hardly looked further.
absl::StatusOr<Move> PassOrPlayOn(GoSearch& search, const GoGame& game,
                                  GoTask task) {
  const Move pass = game.rules.pass();
  SPAR_ASSIGN_OR_RETURN(const Prospects prospects, ProspectsOf(search));
  bool unfinished = prospects.deserves_to_win && !prospects.wins_the_count;
  if (LiftsTheDead(game)) {
    SPAR_ASSIGN_OR_RETURN(const Move move,
                          search.judge().MoveOrPass(search.puct()));
    unfinished = unfinished || prospects.wide_open || move != pass;
  }
  if (!unfinished) return pass;

  SPAR_ASSIGN_OR_RETURN(const Move stone,
                        BestAmong(UsefulStones(search.position()), search, game,
                                  std::move(task)));
  const bool pass_loses = LiftsTheDead(game) && !prospects.wins_the_count;
  return ChanceOfBestMove(search) >= (pass_loses ? kNoChance : 0.5F) ? stone
                                                                     : pass;
}

}  // namespace

absl::StatusOr<Move> ChooseGoMove(GoSearch& search, const GoGame& game,
                                  GoTask task) {
  SPAR_RETURN_IF_ERROR(search.Run(game, task));
  if (task.filter) return search.puct().BestMove();
  if (search.position().WinningMove())
    return PassOrPlayOn(search, game, std::move(task));
  return LiftsTheDead(game) ? search.judge().MoveOrPass(search.puct())
                            : MoveForEitherCount(search);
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
