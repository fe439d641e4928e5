#include "search/expectimax.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "search/tree.h"

namespace spar::search {
namespace {

// The plays that go on to a ply: so many at most, and no further behind the
// best than this.
struct Filter {
  size_t plays;
  float margin;
  int visits_each;  // With 21 rolls at each ply.
};

constexpr std::array<Filter, SearchLimits::kMaxPly> kFilters = {{
    {8, 0.16F, 21},
    {5, 0.08F, 462},
    {3, 0.04F, 9'723},
    {2, 0.02F, 204'204},
}};

// A cube decision that is clearer than this needs no further ply.
constexpr float kCubeMargin = 0.2F;
// A double that costs nothing is made, whichever way the sums are rounded.
constexpr float kRounding = 1e-5F;

int DeepestPly(const SearchLimits& limits) {
  return std::min<int>(limits.ply.value_or(kFilters.size()), kFilters.size());
}

std::unique_ptr<State> After(const State& state, Move move) {
  std::unique_ptr<State> after = state.Clone();
  after->Play(move);
  return after;
}

void SetPriors(std::span<RootMove> plays) {
  float total = 0;
  for (RootMove& play : plays)
    total += play.prior =
        std::exp(kLogitsPerUtility * (play.utility - plays.front().utility));
  for (RootMove& play : plays) play.prior /= total;
}

// The two moves of the side to move, the better first.
std::vector<RootMove> CubeActions(Turn mover, const CubeDecision& decision,
                                  const CubeEquities& cube) {
  std::vector<RootMove> actions = {
      {.move = decision.take, .utility = -cube.double_take},
      {.move = decision.drop, .utility = -cube.double_pass}};
  if (mover == decision.doubler) {
    actions = {{.move = decision.offer, .utility = cube.doubled()},
               {.move = decision.no_double, .utility = cube.no_double}};
  }
  if (actions[1].utility > actions[0].utility + kRounding)
    std::swap(actions[0], actions[1]);
  return actions;
}

void SortPlays(std::span<RootMove> plays) {
  std::ranges::stable_sort(plays, std::greater(), [](const RootMove& play) {
    return std::pair(play.ply, play.utility);
  });
}

}  // namespace

Expectimax::Expectimax(std::shared_ptr<const Game> game,
                       const net::Network& network)
    : game_(std::move(game)),
      batch_(game_, network),
      room_(game_->max_legal_moves()),
      leaf_(game_->Start()) {}

absl::StatusOr<std::vector<RootMove>> Expectimax::Rank(
    const State& state, const SearchLimits& limits, GoOn go_on) {
  visits_ = 1;
  const std::optional<CubeDecision> decision = state.cube_decision();
  return decision ? RankCubeActions(state, *decision, limits, go_on)
                  : RankPlays(state, limits, go_on);
}

absl::StatusOr<std::vector<RootMove>> Expectimax::RankPlays(
    const State& state, const SearchLimits& limits, GoOn go_on) {
  SPAR_ASSIGN_OR_RETURN(std::vector<RootMove> plays, Score(state));
  std::span<RootMove> running = plays;
  for (int ply = 1; ply <= DeepestPly(limits); ++ply) {
    const auto [most, margin, visits_each] = kFilters[ply - 1];
    const float least = plays.front().utility - margin;
    const size_t affordable = (limits.visits - visits_) / visits_each;
    const size_t near = std::ranges::count_if(
        running, [&](const RootMove& play) { return play.utility >= least; });
    if (affordable < 2 || (near == 1 && !limits.value_matters)) break;
    size_t done = 0;
    for (RootMove& play : running.first(std::min({near, most, affordable}))) {
      const int64_t before = visits_;
      const absl::StatusOr<Estimate> estimate =
          Judge(state, play.move, ply, go_on);
      if (absl::IsDeadlineExceeded(estimate.status())) break;
      SPAR_RETURN_IF_ERROR(estimate.status());
      SetEstimate(state, *estimate, ply, play);
      play.visits += static_cast<int>(visits_ - before);
      ++done;
    }
    running = running.first(done);
    SortPlays(running);
    if (done == 0) break;
  }
  return plays;
}

absl::StatusOr<std::vector<RootMove>> Expectimax::RankCubeActions(
    const State& state, const CubeDecision& decision,
    const SearchLimits& limits, GoOn go_on) {
  Variants variants;
  for (const Move move : {decision.no_double, decision.take})
    variants.push_back(After(state, move));
  SPAR_ASSIGN_OR_RETURN(const Outcome bare,
                        BareOutcome(state, decision.no_double));
  const float sign = SignOf(decision.doubler);
  std::vector<RootMove> actions;
  for (int ply = 0; ply <= DeepestPly(limits); ++ply) {
    if (ply > 0 && kFilters[ply - 1].visits_each > limits.visits - visits_)
      break;
    PlayHistory history;
    const auto found = LookAhead(state, variants, bare, ply, history, go_on);
    if (absl::IsDeadlineExceeded(found.status())) break;
    SPAR_RETURN_IF_ERROR(found.status());
    const CubeEquities cube = {sign * found->utilities[0],
                               sign * found->utilities[1]};
    actions = CubeActions(state.turn(), decision, cube);
    for (RootMove& action : actions) {
      action.visits = static_cast<int>(visits_);
      action.outcome = OutcomeFor(state.turn(), found->outcome, *game_);
      action.proven = variants.front()->ExactResult().has_value();
      action.ply = ply;
      action.cube = cube;
      action.line = {{action.move, 1}};
    }
    if (!limits.value_matters &&
        actions[0].utility - actions[1].utility > kCubeMargin)
      break;
  }
  SetPriors(actions);
  return actions;
}

absl::Status Expectimax::Deepen(const State& state, Move move,
                                std::span<RootMove> plays) {
  const int ply = *plays.front().ply;
  const auto play = std::ranges::find(plays, move, &RootMove::move);
  if (play == plays.end() || play->ply == ply) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(const Estimate estimate, Judge(state, move, ply));
  SetEstimate(state, estimate, ply, *play);
  SortPlays(plays);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<RootMove>> Expectimax::Score(const State& state) {
  std::vector<RootMove> plays;
  std::vector<int> slots;
  for (const Move move : state.LegalMoves(room_)) {
    plays.push_back({.move = move, .visits = 1, .line = {{move, 1}}});
    slots.push_back(batch_.AddAfter(state, move));
  }
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());
  for (size_t i = 0; i < plays.size(); ++i) {
    const Outcome outcome = batch_.outcome(slots[i]);
    SetEstimate(state,
                {outcome, UtilityAfter(state, state, plays[i].move, outcome)},
                /*ply=*/0, plays[i]);
    plays[i].proven = LeafBatch::IsExact(slots[i]);
  }
  SortPlays(plays);
  SetPriors(plays);
  return plays;
}

absl::StatusOr<Outcome> Expectimax::BareOutcome(const State& state, Move move) {
  const int slot = batch_.AddAfter(state, move);
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());
  return batch_.outcome(slot);
}

absl::StatusOr<Expectimax::Estimate> Expectimax::Judge(const State& state,
                                                       Move play, int ply,
                                                       GoOn go_on) {
  SPAR_ASSIGN_OR_RETURN(const Outcome bare, BareOutcome(state, play));
  Variants variants;
  variants.push_back(After(state, play));
  PlayHistory history;
  SPAR_ASSIGN_OR_RETURN(const Estimates found,
                        LookAhead(state, variants, bare, ply, history, go_on));
  return Estimate{found.outcome, found.utilities.front()};
}

// A table knows nothing of the cube, so with one the search goes on.
absl::StatusOr<Expectimax::Estimates> Expectimax::LookAhead(
    const State& root, const Variants& variants, const Outcome& bare, int plies,
    PlayHistory& history, GoOn go_on) {
  Estimates found = {.outcome = bare};
  const bool exact = plies > 0 && variants.front()->ExactResult().has_value();
  if (plies == 0 || variants.front()->RoundResult() ||
      (exact && !root.stake())) {
    for (const std::unique_ptr<State>& leaf : variants)
      found.utilities.push_back(game_->RoundUtility(root, *leaf, bare));
    return found;
  }
  Variants rolling;
  for (const std::unique_ptr<State>& state : variants) {
    const std::optional<CubeDecision> decision = state->cube_decision();
    rolling.push_back(decision ? After(*state, decision->no_double)
                               : state->Clone());
    if (decision) rolling.push_back(After(*state, decision->take));
  }
  SPAR_ASSIGN_OR_RETURN(const Estimates mean,
                        MeanOverRolls(root, rolling, plies, history, go_on));
  if (!exact) found.outcome = mean.outcome;
  auto next = mean.utilities.begin();
  for (const std::unique_ptr<State>& state : variants) {
    float& utility = found.utilities.emplace_back(*next++);
    if (const std::optional<CubeDecision> decision = state->cube_decision()) {
      const float sign = SignOf(decision->doubler);
      const CubeEquities cube = {
          sign * utility, sign * *next++,
          sign * UtilityAfter(root, *state, decision->drop, bare)};
      utility = sign * cube.best();
    }
  }
  return found;
}

absl::StatusOr<Expectimax::Estimates> Expectimax::MeanOverRolls(
    const State& root, const Variants& variants, int plies,
    PlayHistory& history, GoOn go_on) {
  if (!go_on()) return absl::DeadlineExceededError("the time is up");
  SPAR_ASSIGN_OR_RETURN(const std::vector<Reply> replies,
                        BestReplies(root, *variants.front(), history));
  Estimates mean = {.utilities = std::vector<float>(variants.size())};
  float total = 0;
  Variants played(variants.size());
  PlayHistory next_history;
  for (const Reply& reply : replies) {
    for (size_t i = 0; i < variants.size(); ++i) {
      played[i] = After(*variants[i], reply.roll);
      played[i]->Play(reply.play);
    }
    SPAR_ASSIGN_OR_RETURN(const Estimates found,
                          LookAhead(root, played, reply.estimate.outcome,
                                    plies - 1, next_history, go_on));
    AddShare(found.outcome, reply.chance, mean.outcome);
    for (size_t i = 0; i < variants.size(); ++i)
      mean.utilities[i] += reply.chance * found.utilities[i];
    total += reply.chance;
  }
  // Rounding must not make a sure outcome more than sure.
  for (float& utility : mean.utilities) utility /= total;
  auto& chances = mean.outcome.chances;
  total = std::reduce(chances.begin(), chances.end());
  for (float& chance : chances) chance /= total;
  return mean;
}

// The plays of all the rolls make one batch.
absl::StatusOr<std::vector<Expectimax::Reply>> Expectimax::BestReplies(
    const State& root, const State& state, PlayHistory& history) {
  std::vector<Reply> replies;
  for (const Move roll : state.LegalMoves(room_))
    replies.push_back({roll, state.Chance(roll), 0, {}});
  visits_ += std::ssize(replies);

  struct Queued {
    std::unique_ptr<State> rolled;
    std::vector<std::pair<Move, int>> slots = {};  // Of each play.
  };
  std::vector<Queued> queued;
  for (const Reply& reply : replies) {
    auto& [rolled, slots] = queued.emplace_back(After(state, reply.roll));
    for (const Move play :
         history.Promising(*rolled, rolled->LegalMoves(room_)))
      slots.emplace_back(play, batch_.AddAfter(*rolled, play));
  }
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());

  std::vector<PlayHistory::Scored> scored;
  for (size_t i = 0; i < replies.size(); ++i) {
    const auto& [rolled, slots] = queued[i];
    const float sign = SignOf(rolled->turn());
    scored.clear();
    for (const auto& [play, slot] : slots) {
      scored.push_back({play, sign * UtilityAfter(root, *rolled, play,
                                                  batch_.outcome(slot))});
    }
    history.Record(*rolled, scored);
    const auto best =
        std::ranges::max_element(scored, {}, &PlayHistory::Scored::utility);
    replies[i].play = best->play;
    replies[i].estimate = {batch_.outcome(slots[best - scored.begin()].second),
                           sign * best->utility};
  }
  return replies;
}

absl::StatusOr<Expectimax::Estimate> Expectimax::Luck(const State& root,
                                                      const State& state,
                                                      Move roll) {
  PlayHistory history;
  SPAR_ASSIGN_OR_RETURN(const std::vector<Reply> replies,
                        BestReplies(root, state, history));
  Estimate luck;
  for (const Reply& reply : replies) {
    const float weight = static_cast<float>(reply.roll == roll) - reply.chance;
    AddShare(reply.estimate.outcome, weight, luck.outcome);
    luck.utility += weight * reply.estimate.utility;
  }
  return luck;
}

float Expectimax::UtilityAfter(const State& root, const State& state, Move move,
                               const Outcome& outcome) {
  if (!root.stake()) return game_->RoundUtility(root, root, outcome);
  leaf_->CopyFrom(state);
  leaf_->Play(move);
  return game_->RoundUtility(root, *leaf_, outcome);
}

void Expectimax::SetEstimate(const State& state, const Estimate& estimate,
                             int ply, RootMove& play) const {
  play.ply = ply;
  play.outcome = OutcomeFor(state.turn(), estimate.outcome, *game_);
  play.utility = SignOf(state.turn()) * estimate.utility;
}

}  // namespace spar::search
