#include "search/expectimax.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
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
      room_(game_->max_legal_moves()) {}

absl::StatusOr<std::vector<RootMove>> Expectimax::Rank(
    const State& state, const SearchLimits& limits, GoOn go_on) {
  SPAR_ASSIGN_OR_RETURN(std::vector<RootMove> plays, Score(state));
  visits_ = 1;
  std::span<RootMove> running = plays;
  const int deepest =
      std::min<int>(limits.ply.value_or(kFilters.size()), kFilters.size());
  for (int ply = 1; ply <= deepest; ++ply) {
    const auto [most, margin, visits_each] = kFilters[ply - 1];
    const float least = plays.front().utility - margin;
    const size_t affordable = (limits.visits - visits_) / visits_each;
    if (affordable < 2) break;
    size_t done = 0;
    for (RootMove& play :
         running.first(std::min({running.size(), most, affordable}))) {
      if (play.utility < least) break;
      const int64_t before = visits_;
      const absl::StatusOr<Outcome> outcome =
          Judge(state, play.move, ply, go_on);
      if (absl::IsDeadlineExceeded(outcome.status())) break;
      SPAR_RETURN_IF_ERROR(outcome.status());
      SetOutcome(state, *outcome, ply, play);
      play.visits += static_cast<int>(visits_ - before);
      ++done;
    }
    running = running.first(done);
    SortPlays(running);
    if (done == 0 || (done == 1 && !limits.value_matters)) break;
  }
  return plays;
}

absl::Status Expectimax::Deepen(const State& state, Move move,
                                std::span<RootMove> plays) {
  const int ply = *plays.front().ply;
  const auto play = std::ranges::find(plays, move, &RootMove::move);
  if (play == plays.end() || play->ply == ply) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(const Outcome outcome, Judge(state, move, ply));
  SetOutcome(state, outcome, ply, *play);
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
  for (size_t i = 0; i < plays.size(); ++i)
    SetOutcome(state, batch_.outcome(slots[i]), /*ply=*/0, plays[i]);
  SortPlays(plays);
  float total = 0;
  for (RootMove& play : plays)
    total += play.prior =
        std::exp(kLogitsPerUtility * (play.utility - plays.front().utility));
  for (RootMove& play : plays) play.prior /= total;
  return plays;
}

absl::StatusOr<Outcome> Expectimax::Judge(const State& state, Move play,
                                          int ply, GoOn go_on) {
  if (ply == 0) {
    const int slot = batch_.AddAfter(state, play);
    SPAR_RETURN_IF_ERROR(batch_.Evaluate());
    return batch_.outcome(slot);
  }
  const std::unique_ptr<State> after = state.Clone();
  after->Play(play);
  if (const std::optional<Outcome> result = after->RoundResult())
    return *result;
  return Mean(*after, ply, go_on);
}

absl::StatusOr<Outcome> Expectimax::Mean(const State& state, int plies,
                                         GoOn go_on) {
  if (!go_on()) return absl::DeadlineExceededError("the time is up");
  SPAR_ASSIGN_OR_RETURN(std::vector<Reply> replies, BestReplies(state));
  Outcome mean;
  for (Reply& reply : replies) {
    if (plies > 1) {
      const std::unique_ptr<State> rolled = state.Clone();
      rolled->Play(reply.roll);
      SPAR_ASSIGN_OR_RETURN(reply.outcome,
                            Judge(*rolled, reply.play, plies - 1, go_on));
    }
    AddShare(reply.outcome, reply.chance, mean);
  }
  // Rounding must not make a sure outcome more than sure.
  const float total = std::reduce(mean.chances.begin(), mean.chances.end());
  for (float& chance : mean.chances) chance /= total;
  return mean;
}

// The plays of all the rolls make one batch.
absl::StatusOr<std::vector<Expectimax::Reply>> Expectimax::BestReplies(
    const State& state) {
  std::vector<Reply> replies;
  for (const Move roll : state.LegalMoves(room_))
    replies.push_back({roll, state.Chance(roll), 0, {}});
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
    after->Play(replies[i].roll);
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

absl::StatusOr<float> Expectimax::Luck(const State& state, Move roll) {
  SPAR_ASSIGN_OR_RETURN(const std::vector<Reply> replies, BestReplies(state));
  float luck = 0;
  for (const Reply& reply : replies) {
    const float came = reply.roll == roll ? 1 : 0;
    luck += (came - reply.chance) * game_->Value(reply.outcome);
  }
  return luck;
}

void Expectimax::SetOutcome(const State& state, const Outcome& outcome, int ply,
                            RootMove& play) const {
  play.ply = ply;
  play.outcome = OutcomeFor(state.turn(), outcome, *game_);
  play.utility = SignOf(state.turn()) * game_->RoundUtility(state, outcome);
}

}  // namespace spar::search
