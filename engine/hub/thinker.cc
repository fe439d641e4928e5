#include "engine/hub/thinker.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "engine/hub/notation.h"

namespace spar::engine {
namespace {

constexpr absl::Duration kInfoInterval = absl::Seconds(1);
constexpr int kFirstDepthShown = 6;

// Hub counts in men. The network does not, but this has a like scale. GUIs read
// a score near 100 as a win, with a hundredth off for each ply that it takes.
float Score(const Variation& variation) {
  if (variation.proven) {
    const auto plies = static_cast<float>(variation.moves.size());
    return std::round(variation.value) * (100 - (plies / 100));
  }
  return std::atanh(std::clamp(variation.value, -0.9999F, 0.9999F));
}

}  // namespace

void HubThinker::Start(const HubPosition& position, HubMode mode,
                       const SearchBudget& budget) {
  const absl::Time start = now_();
  search_.SetPosition(position);
  if (mode == HubMode::kAnalyze) search_.SkipForcedMoves();
  task_ = Task{.rules = &position.state().rules(),
               .mode = mode,
               .budget = budget,
               .start = start,
               .clock_start = start,
               .last_info = start,
               .visits_kept = search_.visits()};
}

absl::Status HubThinker::Step() {
  if (OutOfTime()) return Stop();
  if (search_.Done(task_->budget.visits)) {
    if (!AwaitsGui()) return Stop();
    SendInfo();
    task_->resting = true;
    return absl::OkStatus();
  }
  SPAR_RETURN_IF_ERROR(search_.Step(task_->budget.visits));
  if (InfoIsDue()) SendInfo();
  return absl::OkStatus();
}

void HubThinker::PonderHit() {
  if (!task_ || task_->mode != HubMode::kPonder) return;
  task_->mode = HubMode::kThink;
  task_->clock_start = now_();
  task_->resting = false;
}

absl::Status HubThinker::Stop() {
  if (!task_) return absl::OkStatus();
  while (!search_.Done(1)) SPAR_RETURN_IF_ERROR(search_.Step(1));
  SendInfo();

  const Variation best = search_.BestVariation();
  const auto move = [&](size_t index) {
    return FormatHubMoves(*task_->rules,
                          std::span(best.moves).subspan(index, 1));
  };
  HubMessage done = {"done", {{"move", move(0)}}};
  if (best.moves.size() > 1) done.arguments.emplace_back("ponder", move(1));
  send_(done);
  task_.reset();
  return absl::OkStatus();
}

bool HubThinker::OutOfTime() const {
  if (task_->mode == HubMode::kPonder) return false;
  const absl::Duration spent = now_() - task_->clock_start;
  return spent >= task_->budget.most_time ||
         (spent >= task_->budget.usual_time && search_.ChoiceIsClear());
}

bool HubThinker::AwaitsGui() const {
  const bool endless = task_->budget.visits == kEndlessVisits &&
                       task_->budget.most_time == absl::InfiniteDuration();
  return task_->mode == HubMode::kPonder ||
         (task_->mode == HubMode::kAnalyze && endless);
}

bool HubThinker::InfoIsDue() const {
  const int depth = DepthOfVisits(search_.visits());
  return now_() - task_->last_info >= kInfoInterval ||
         (depth >= kFirstDepthShown &&
          depth > DepthOfVisits(task_->visits_at_last_info));
}

// Only if there is news.
void HubThinker::SendInfo() {
  const int visits = search_.visits();
  if (std::exchange(task_->visits_at_last_info, visits) == visits) return;
  task_->last_info = now_();
  const double seconds = absl::ToDoubleSeconds(task_->last_info - task_->start);
  const double millions = (visits - task_->visits_kept) / 1e6;
  const Variation best = search_.BestVariation();
  // Adding zero turns -0 into 0.
  const float score = (std::round(100 * Score(best)) / 100) + 0.0F;
  send_({"info",
         {{"depth", absl::StrCat(DepthOfVisits(visits))},
          {"score", absl::StrFormat("%.2f", score)},
          {"nodes", absl::StrCat(visits)},
          {"time", absl::StrFormat("%.3f", seconds)},
          {"nps", absl::StrFormat("%.4f", millions / std::max(seconds, 1e-6))},
          {"pv", FormatHubMoves(*task_->rules, best.moves)}}});
}

}  // namespace spar::engine
