#include "learner/storage/log_summary.h"

#include <algorithm>

#include "base/status.h"

namespace spar::learner {
namespace {

using LogGap = v1::LogSummary::Gap;

uint64_t HighWaterMark(const v1::LogSummary& summary, uint64_t actor) {
  const auto mark = summary.high_water_marks().find(actor);
  return mark == summary.high_water_marks().end() ? 0 : mark->second;
}

// Its index, or the number of gaps if the game is in none.
int GapAround(const v1::GameRecord& game, const v1::LogSummary& summary) {
  const auto holds_game = [&game](const LogGap& gap) {
    return gap.actor() == game.actor() && gap.first() <= game.sequence() &&
           game.sequence() <= gap.last();
  };
  return std::ranges::find_if(summary.gaps(), holds_game) -
         summary.gaps().begin();
}

void AddGap(uint64_t actor, uint64_t first, uint64_t last,
            v1::LogSummary& summary) {
  if (first > last) return;
  LogGap& gap = *summary.add_gaps();
  gap.set_actor(actor);
  gap.set_first(first);
  gap.set_last(last);
}

void FillGap(const v1::GameRecord& game, v1::LogSummary& summary) {
  const int index = GapAround(game, summary);
  if (index == summary.gaps_size()) return;
  const LogGap gap = summary.gaps(index);
  summary.mutable_gaps()->DeleteSubrange(index, 1);
  AddGap(gap.actor(), gap.first(), game.sequence() - 1, summary);
  AddGap(gap.actor(), game.sequence() + 1, gap.last(), summary);
}

}  // namespace

GameTotals TotalsOf(const v1::LogSummary& summary) {
  return {.games = summary.games(),
          .positions = summary.positions(),
          .trainable_positions = summary.trainable_positions()};
}

bool IsNewGame(const v1::GameRecord& game, const v1::LogSummary& summary) {
  return game.sequence() > HighWaterMark(summary, game.actor()) ||
         GapAround(game, summary) < summary.gaps_size();
}

void AddToSummary(const v1::GameRecord& game, v1::LogSummary& summary) {
  summary.set_games(summary.games() + 1);
  summary.set_positions(summary.positions() + game.moves_size());
  summary.set_trainable_positions(
      summary.trainable_positions() +
      std::ranges::count_if(game.policy_sizes(),
                            [](uint32_t size) { return size > 0; }));
  uint64_t& mark = (*summary.mutable_high_water_marks())[game.actor()];
  if (game.sequence() > mark) {
    mark = game.sequence();
  } else {
    FillGap(game, summary);
  }
}

absl::Status AddToSummary(const Segment& segment, v1::LogSummary& summary) {
  bool after_damage = false;
  for (int i = 0; i < segment.games(); ++i) {
    SPAR_ASSIGN_OR_RETURN(const v1::GameRecord game, segment.Game(i));
    after_damage = after_damage || segment.FollowsDamage(i);
    const uint64_t mark = HighWaterMark(summary, game.actor());
    if (after_damage && game.sequence() > mark)
      AddGap(game.actor(), mark + 1, game.sequence() - 1, summary);
    AddToSummary(game, summary);
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
