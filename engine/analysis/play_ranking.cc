#include "engine/analysis/play_ranking.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/status_macros.h"
#include "engine/players/expectimax_player.h"
#include "games/backgammon/position.h"
#include "search/expectimax.h"
#include "search/tree.h"

namespace spar {
namespace {

// In a match, the chance of winning it, on a scale where winning this game by
// one point is 1 and losing it by one is -1.
std::optional<float> MatchValue(const Game& game, const State& state,
                                const Outcome& outcome) {
  const auto* position = dynamic_cast<const backgammon::Position*>(&state);
  if (position == nullptr || position->rules().match_length == 0)
    return std::nullopt;
  return SignOf(state.turn()) * game.RoundUtility(state, outcome);
}

RankedMove Describe(const Game& game, const State& state,
                    const RankedPlay& play) {
  return {.move = play.move,
          .value = SignOf(state.turn()) * game.Value(play.outcome),
          .visits = static_cast<int>(play.visits),
          .prior = play.prior,
          .ply = play.ply,
          .match_value = MatchValue(game, state, play.outcome)};
}

}  // namespace

absl::StatusOr<Ranking> RankPlays(const Analyst& analyst, const State& state,
                                  std::optional<Move> played) {
  Expectimax search(analyst.game, *analyst.network);
  SPAR_ASSIGN_OR_RETURN(std::vector<RankedPlay> plays,
                        search.Rank(state, ExpectimaxLimitsOf(analyst.limits)));
  const int deepest = plays.front().ply;
  Ranking ranking;
  for (RankedPlay& play : plays) {
    if (play.move == played && play.ply < deepest) {
      SPAR_ASSIGN_OR_RETURN(play.outcome,
                            search.Judge(state, play.move, deepest));
      play.ply = deepest;
    }
    ranking.moves.push_back(Describe(*analyst.game, state, play));
  }
  std::ranges::stable_sort(ranking.moves, [](const auto& a, const auto& b) {
    return a.ply != b.ply ? a.ply > b.ply : a.merit() > b.merit();
  });
  ranking.value = ranking.moves.front().value;
  return ranking;
}

absl::StatusOr<float> ValueBeforeThrow(const Analyst& analyst,
                                       const State& state) {
  Expectimax search(analyst.game, *analyst.network);
  std::vector<Move> room(analyst.game->max_legal_moves());
  float mean = 0;
  for (const Move thrown : state.LegalMoves(room)) {
    const std::unique_ptr<State> after = state.Clone();
    after->Play(thrown);
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<RankedPlay> plays,
        search.Rank(*after, ExpectimaxLimitsOf(analyst.limits)));
    mean += state.Chance(thrown) * analyst.game->Value(plays.front().outcome);
  }
  return SignOf(state.viewer()) * mean;
}

}  // namespace spar
