#include "search/expectimax.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/time/clock.h"
#include "base/status.h"
#include "search/tree.h"

namespace spar::search {
namespace {

// The plays that go on to a ply: so many at most, and no further behind the
// best than this.
struct Filter {
  size_t plays;
  float margin;
  int visits_each;  // With 21 throws at each ply.
};

constexpr std::array<Filter, ExpectimaxLimits::kMaxPly> kFilters = {{
    {8, 0.16F, 21},
    {5, 0.08F, 462},
    {3, 0.04F, 9'723},
    {2, 0.02F, 204'204},
}};

void SortByUtility(std::span<RankedPlay> plays) {
  std::ranges::stable_sort(plays, std::greater(), &RankedPlay::utility);
}

}  // namespace

Expectimax::Expectimax(std::shared_ptr<const Game> game,
                       const net::Network& network)
    : game_(std::move(game)),
      batch_(game_, network),
      room_(game_->max_legal_moves()) {}

absl::StatusOr<std::vector<RankedPlay>> Expectimax::Rank(
    const State& state, const ExpectimaxLimits& limits) {
  SPAR_ASSIGN_OR_RETURN(std::vector<RankedPlay> plays, Score(state));
  visits_ = 1;
  std::span<RankedPlay> running = plays;
  for (int ply = 1; ply <= std::min(limits.ply, limits.kMaxPly); ++ply) {
    const auto [most, margin, visits_each] = kFilters[ply - 1];
    const float least = plays.front().utility - margin;
    const size_t affordable = (limits.visits - visits_) / visits_each;
    if (affordable < 2) break;
    size_t done = 0;
    for (RankedPlay& play :
         running.first(std::min({running.size(), most, affordable}))) {
      if (play.utility < least) break;
      const int64_t before = visits_;
      cut_off_ = limits;
      const absl::StatusOr<Outcome> outcome = Judge(state, play.move, ply);
      cut_off_ = {};
      if (absl::IsDeadlineExceeded(outcome.status())) break;
      SPAR_ASSIGN_OR_RETURN(play.outcome, outcome);
      play.utility = UtilityFor(state, play.outcome);
      play.ply = ply;
      play.visits += visits_ - before;
      ++done;
    }
    running = running.first(done);
    SortByUtility(running);
    if (done == 0 || (done == 1 && !limits.value_matters)) break;
  }
  return plays;
}

absl::StatusOr<std::vector<RankedPlay>> Expectimax::Score(const State& state) {
  std::vector<RankedPlay> plays;
  std::vector<int> slots;
  for (const Move move : state.LegalMoves(room_)) {
    plays.emplace_back().move = move;
    slots.push_back(batch_.AddAfter(state, move));
  }
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());
  for (size_t i = 0; i < plays.size(); ++i) {
    plays[i].outcome = batch_.outcome(slots[i]);
    plays[i].utility = UtilityFor(state, plays[i].outcome);
    plays[i].visits = 1;
  }
  SortByUtility(plays);
  float total = 0;
  for (RankedPlay& play : plays)
    total += play.prior =
        std::exp(kLogitsPerUtility * (play.utility - plays.front().utility));
  for (RankedPlay& play : plays) play.prior /= total;
  return plays;
}

absl::StatusOr<Outcome> Expectimax::Judge(const State& state, Move play,
                                          int ply) {
  if (ply == 0) {
    const int slot = batch_.AddAfter(state, play);
    SPAR_RETURN_IF_ERROR(batch_.Evaluate());
    return batch_.outcome(slot);
  }
  const std::unique_ptr<State> after = state.Clone();
  after->Play(play);
  if (const std::optional<Outcome> result = after->RoundResult())
    return *result;
  return Mean(*after, ply);
}

absl::StatusOr<Outcome> Expectimax::Mean(const State& state, int plies) {
  if (cut_off_.stop.stop_requested() || absl::Now() >= cut_off_.deadline)
    return absl::DeadlineExceededError("the time is up");
  SPAR_ASSIGN_OR_RETURN(std::vector<Reply> replies, BestReplies(state));
  Outcome mean;
  for (Reply& reply : replies) {
    if (plies > 1) {
      const std::unique_ptr<State> thrown = state.Clone();
      thrown->Play(reply.thrown);
      SPAR_ASSIGN_OR_RETURN(reply.outcome,
                            Judge(*thrown, reply.play, plies - 1));
    }
    AddShare(reply.outcome, reply.chance, mean);
  }
  // Rounding must not make a sure outcome more than sure.
  const float total = std::reduce(mean.chances.begin(), mean.chances.end());
  for (float& chance : mean.chances) chance /= total;
  return mean;
}

// The plays of all the throws make one batch.
absl::StatusOr<std::vector<Expectimax::Reply>> Expectimax::BestReplies(
    const State& state) {
  std::vector<Reply> replies;
  for (const Move thrown : state.LegalMoves(room_))
    replies.push_back({thrown, state.Chance(thrown), 0, {}});
  visits_ += std::ssize(replies);

  struct Queued {
    size_t reply;
    Turn mover;
    Move play;
    int slot;
  };
  std::vector<Queued> queued;
  const std::unique_ptr<State> after = state.Clone();
  for (size_t i = 0; i < replies.size(); ++i) {
    after->CopyFrom(state);
    after->Play(replies[i].thrown);
    for (const Move play : after->LegalMoves(room_))
      queued.push_back({i, after->turn(), play, batch_.AddAfter(*after, play)});
  }
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());

  std::vector<float> best(replies.size(), std::numeric_limits<float>::lowest());
  for (const auto& [reply, mover, play, slot] : queued) {
    const Outcome outcome = batch_.outcome(slot);
    const float utility = SignOf(mover) * game_->RoundUtility(state, outcome);
    if (utility <= best[reply]) continue;
    best[reply] = utility;
    replies[reply].play = play;
    replies[reply].outcome = outcome;
  }
  return replies;
}

absl::StatusOr<float> Expectimax::Luck(const State& state, Move thrown) {
  SPAR_ASSIGN_OR_RETURN(const std::vector<Reply> replies, BestReplies(state));
  float luck = 0;
  for (const Reply& reply : replies) {
    const float came = reply.thrown == thrown ? 1 : 0;
    luck += (came - reply.chance) * game_->Value(reply.outcome);
  }
  return luck;
}

float Expectimax::UtilityFor(const State& state, const Outcome& outcome) const {
  return SignOf(state.turn()) * game_->RoundUtility(state, outcome);
}

}  // namespace spar::search
