#include "engine/gtp/go_search.h"

#include <algorithm>
#include <span>

#include "base/status.h"
#include "engine/gtp/go_choice.h"

namespace spar::engine {
namespace {

// About how fast a subtree is copied when it is kept.
constexpr double kBytesKeptPerSecond = 1e9;

bool Continues(const GoGame& later, const GoGame& earlier) {
  return later.CountingRules() == earlier.CountingRules() &&
         later.set_up.black == earlier.set_up.black &&
         later.set_up.white == earlier.set_up.white &&
         later.set_up.mover == earlier.set_up.mover &&
         std::ranges::mismatch(later.plays, earlier.plays).in2 ==
             earlier.plays.end();
}

GoReferee::Lifting LiftingOf(const GoGame& game, GoPhase phase) {
  using enum GoReferee::Lifting;
  if (phase == GoPhase::kCleanUp) return kDisputed;
  if (game.friendly_pass || game.rules.scoring == go::Scoring::kTerritory)
    return kAlways;
  return game.scoring_known ? kNever : kPerhaps;
}

// Null if the game is known to be counted by area.
std::unique_ptr<go::Position> ByTerritory(GoGame game) {
  if (game.scoring_known && game.rules.scoring == go::Scoring::kArea)
    return nullptr;
  game.rules.scoring = go::Scoring::kTerritory;
  return game.Resumed();
}

}  // namespace

GoSearch::GoSearch(const std::shared_ptr<const Game>& game,
                   const net::Network& network,
                   const search::SearchOptions& options)
    : searcher_(game, network, options),
      owners_(game, network),
      judge_(game, network) {}

absl::Status GoSearch::WarmUp() {
  SPAR_RETURN_IF_ERROR(searcher_.WarmUp());
  return judge_.WarmUp();
}

absl::StatusOr<GoSearch::Choice> GoSearch::Search(
    const GoGame& game, const search::SearchLimits& limits,
    const GoTask& task) {
  searcher_.Start(limits);
  return Run(game, task);
}

absl::StatusOr<GoSearch::Choice> GoSearch::Choose(
    const GoGame& game, const search::SearchLimits& limits, GoTask task,
    GoPhase phase) {
  SPAR_ASSIGN_OR_RETURN(const Choice first, Search(game, limits, task));
  if (task.filter) return first;
  const std::unique_ptr<go::Position> by_territory =
      phase == GoPhase::kPlay ? ByTerritory(game) : nullptr;
  SPAR_ASSIGN_OR_RETURN(
      const Shortlist list,
      ReviewGoMove(searcher_, {LiftingOf(game, phase), by_territory.get()},
                   judge_,
                   [&] { return !task.judge_in_time || searcher_.HasTime(); }));
  if (list.moves == std::vector{first.move}) return first;
  if (first.move != game.rules.pass() && position().passes() == 0) {
    SPAR_ASSIGN_OR_RETURN(const bool needed,
                          BeatsNullMove(first.expected, game));
    if (needed) return first;
  }
  if (list.moves.size() == 1) return Choice{list.moves.front(), first.expected};
  task.filter = list.Filter();
  SPAR_ASSIGN_OR_RETURN(const Choice second, Run(game, task));
  return Choice{list.MoveOf(searcher_), second.expected};
}

// Whether a move that looks needless does better than leaving the opponent to
// move, as it does if it meets a threat that only a search can see.
absl::StatusOr<bool> GoSearch::BeatsNullMove(const Outcome& expected,
                                             GoGame game) {
  constexpr float kChanceAtStake = 0.02F;
  constexpr float kPointsAtStake = 1;
  game.mover = go::Opponent(game.mover);
  SPAR_ASSIGN_OR_RETURN(const Choice theirs, Run(game, {}));
  return expected.chances[0] - theirs.expected.chances[1] > kChanceAtStake ||
         expected.score + theirs.expected.score > kPointsAtStake;
}

absl::StatusOr<GoSearch::Choice> GoSearch::Run(const GoGame& game,
                                               const GoTask& task) {
  if (task.filter || !AdvanceTo(game))
    searcher_.Reset(*game.Resumed(), task.filter);
  root_.reset();
  SPAR_RETURN_IF_ERROR(searcher_.Run(task.hooks));
  if (!task.filter) root_ = game;
  const search::RootMove best = searcher_.Moves().front();
  return Choice{best.move, best.outcome};
}

// The tree knows nothing of moves out of turn, or of play after two passes,
// and is not worth keeping if that could take longer than the move may.
bool GoSearch::AdvanceTo(const GoGame& game) {
  const auto awaits = [&](go::Colour colour) {
    return position().turn() != Turn::kOver && !position().stopped() &&
           position().mover() == colour;
  };
  if (!root_ || !Continues(game, *root_)) return false;
  for (const auto& [colour, move] :
       std::span(game.plays).subspan(root_->plays.size())) {
    const auto bytes = static_cast<double>(searcher_.tree().bytes());
    if (!awaits(colour) || absl::Seconds(bytes / kBytesKeptPerSecond) >
                               searcher_.limits().longest())
      return false;
    searcher_.Advance(move);
  }
  return awaits(game.mover);
}

absl::StatusOr<std::vector<float>> GoSearch::Ownership() {
  const std::vector<search::RootMove::Step> line =
      searcher_.Moves().front().line;
  const std::unique_ptr<State> state = position().Clone();
  const size_t views = searcher_.tree().game().symmetries().size();
  for (size_t view = 0; view < views; ++view) {
    owners_.Add(*state, static_cast<int>(view));
    if (view >= line.size()) continue;
    if (line[view].move == position().rules().pass()) break;
    state->Play(line[view].move);
  }
  SPAR_ASSIGN_OR_RETURN(std::vector<float> ownership, owners_.MeanOwnership());
  // Adding zero turns -0 into 0.
  for (float& owner : ownership)
    owner = (search::SignOf(position().turn()) * owner) + 0.0F;
  return ownership;
}

}  // namespace spar::engine
