#include "evaluator/rollout.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "base/task_group.h"
#include "rating/points.h"
#include "search/expectimax.h"
#include "search/race_backup.h"
#include "search/tree.h"

namespace spar::evaluator {
namespace {

using Estimate = search::Expectimax::Estimate;

constexpr int kUsualPlays = 4;

// Plays games out, on one thread.
class Trials {
 public:
  Trials(const engine::Analyst& analyst, const State& root)
      : game_(*analyst.game),
        root_(root),
        limits_{.visits = search::SearchLimits::kEndless,
                .ply = analyst.limits.ply.value_or(0),
                .value_matters = false},
        search_(analyst.game, *analyst.network),
        room_(game_.max_legal_moves()) {}

  // The result less the luck, on the scale of the root.
  absl::StatusOr<Estimate> Play(std::optional<Move> first, uint64_t seed) {
    const std::unique_ptr<State> state = root_.Clone();
    Random dice(seed);
    Estimate result;
    std::optional<Outcome> end;
    if (first) end = Advance(*state, *first);
    while (!end) {
      if (state->turn() == Turn::kChance) {
        const Move roll = RollDice(*state, room_, dice);
        SPAR_ASSIGN_OR_RETURN(const Estimate luck,
                              search_.Luck(root_, *state, roll));
        search::AddShare(luck.outcome, -1, result.outcome);
        result.utility -= luck.utility;
        state->Play(roll);
        continue;
      }
      SPAR_ASSIGN_OR_RETURN(const auto moves, search_.Rank(*state, limits_));
      const Outcome expected =
          search::OutcomeFor(state->turn(), moves.front().outcome, game_);
      end = Advance(*state, moves.front().move);
      // The chances are those of playing on, even where the double is dropped.
      if (end && moves.front().cube) end = expected;
    }
    search::AddShare(*end, 1, result.outcome);
    result.utility += game_.RoundUtility(root_, *state, *end);
    return result;
  }

 private:
  // Returns the outcome, once it is known.
  static std::optional<Outcome> Advance(State& state, Move move) {
    state.Play(move);
    const std::optional<Outcome> result = state.RoundResult();
    return result || state.stake() ? result : state.ExactResult();
  }

  const Game& game_;
  const State& root_;
  search::SearchLimits limits_;
  search::Expectimax search_;
  std::vector<Move> room_;
};

// For the viewer of the root.
struct Rolled {
  Outcome outcome;
  float utility;
  float error95;
};

absl::StatusOr<Rolled> RollOutMove(const engine::Analyst& analyst,
                                   const State& root, std::optional<Move> first,
                                   const RolloutOptions& options) {
  std::vector<Estimate> results(options.games);
  std::atomic<int> next = 0;
  const Task work = [&](const std::stop_token& stop) -> absl::Status {
    Trials trials(analyst, root);
    for (int game = next++; game < options.games && !stop.stop_requested();
         game = next++) {
      SPAR_ASSIGN_OR_RETURN(results[game],
                            trials.Play(first, DeriveSeed(0, game)));
    }
    return absl::OkStatus();
  };
  SPAR_RETURN_IF_ERROR(RunTogether(
      std::vector(std::min(options.threads, options.games), work), {}));

  Outcome mean;
  rating::PointSums utilities;
  for (const Estimate& result : results) {
    search::AddShare(result.outcome, 1.0F / options.games, mean);
    utilities.Add(search::SignOf(root.viewer()) * result.utility);
  }
  mean = search::WithoutNegativeChances(mean);
  return Rolled{search::OutcomeFor(root.viewer(), mean, *analyst.game),
                static_cast<float>(utilities.mean()),
                static_cast<float>(utilities.error95())};
}

void SetValues(const Game& game, const State& root, const Rolled& rolled,
               engine::Worth& worth) {
  worth.SetForDice(game, root, rolled.outcome, rolled.utility);
  if (!worth.cubeful_value && !worth.match_value) worth.value = rolled.utility;
  worth.error95 = rolled.error95;
}

absl::Status RollOutCube(const engine::Analyst& analyst, const State& root,
                         const CubeDecision& decision,
                         const RolloutOptions& options,
                         engine::Analysis& analysis) {
  SPAR_ASSIGN_OR_RETURN(
      const Rolled no_double,
      RollOutMove(analyst, root, decision.no_double, options));
  SPAR_ASSIGN_OR_RETURN(const Rolled taken,
                        RollOutMove(analyst, root, decision.take, options));
  const float sign = root.turn() == decision.doubler ? 1 : -1;
  const search::CubeEquities cube = {sign * no_double.utility,
                                     sign * taken.utility};
  analysis.cube = cube;
  analysis.cube_error95 = {no_double.error95, taken.error95, 0};
  const Rolled dropped = {taken.outcome, sign * cube.double_pass, 0};
  for (engine::AnalysedMove& move : analysis.moves) {
    const bool drops = move.move == decision.offer
                           ? cube.double_pass < cube.double_take
                           : move.move == decision.drop;
    const Rolled& doubled = drops ? dropped : taken;
    SetValues(*analyst.game, root,
              move.move == decision.no_double ? no_double : doubled, move);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<engine::Analysis> RollOut(engine::Analyst analyst,
                                         const State& state,
                                         std::string_view text,
                                         const RolloutOptions& options) {
  const std::optional<CubeDecision> decision = state.cube_decision();
  analyst.top = decision ? 2 : analyst.top.value_or(kUsualPlays);
  SPAR_ASSIGN_OR_RETURN(engine::Analysis analysis,
                        engine::Analyse(analyst, state, text));
  if (analysis.finished) return analysis;
  analysis.rollout_games = options.games;
  if (analysis.moves.empty()) {
    SPAR_ASSIGN_OR_RETURN(const Rolled rolled,
                          RollOutMove(analyst, state, std::nullopt, options));
    SetValues(*analyst.game, state, rolled, analysis);
    return analysis;
  }
  if (decision) {
    SPAR_RETURN_IF_ERROR(
        RollOutCube(analyst, state, *decision, options, analysis));
  } else {
    for (engine::AnalysedMove& move : analysis.moves) {
      SPAR_ASSIGN_OR_RETURN(const Rolled rolled,
                            RollOutMove(analyst, state, move.move, options));
      SetValues(*analyst.game, state, rolled, move);
    }
  }
  for (engine::AnalysedMove& move : analysis.moves)
    move.ply = analyst.limits.ply.value_or(0);
  std::ranges::stable_sort(analysis.moves, std::greater(),
                           &engine::Worth::merit);
  static_cast<engine::Worth&>(analysis) = analysis.moves.front();
  return analysis;
}

}  // namespace spar::evaluator
