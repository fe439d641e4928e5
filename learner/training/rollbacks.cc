#include "learner/training/rollbacks.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "learner/training/starting_point.h"
#include "net/model/model_file.h"

namespace spar::learner {
namespace {

constexpr double kMuchWeakerElo = -300;
constexpr double kSurelyWeakerElo = -100;

// Returns the end of a notice.
std::string LowerRate(Training& training) {
  training.set_rate_share(training.rate_share() / 4);
  return absl::StrFormat(", at 1/%.0f of the learning rate",
                         1 / training.rate_share());
}

// By a margin that sound training does not give.
bool IsMuchWeaker(const Candidate& candidate) {
  if (candidate.verdict != v1::VERDICT_REJECTED) return false;
  const rating::EloEstimate estimate = candidate.estimate();
  return estimate.elo < kMuchWeakerElo &&
         estimate.elo_interval95.high < kSurelyWeakerElo;
}

}  // namespace

absl::Status Rollbacks::RollBack(std::string_view cause) {
  SPAR_ASSIGN_OR_RETURN(v1::Checkpoint saved,
                        LastSavedPoint(run_.folder, run_.config,
                                       run_.gate.candidates(), run_.notify));
  const int limit = run_.config.training().max_rollbacks();
  const bool giving_up = ++in_a_row_ > limit;
  // The trouble may lie in the saved optimiser, or in the weights beside it.
  if (in_a_row_ > 1 && !giving_up) saved.clear_trainer();
  SPAR_RETURN_IF_ERROR(run_.training.RollBack(saved));
  last_at_step_ = run_.training.progress().steps();
  if (giving_up) {
    return absl::AbortedError(absl::StrFormat(
        "training diverged after %d rollbacks in a row: %s. The run keeps its "
        "weights of step %d; resume it with a lower --set "
        "training.learning_rate",
        limit, cause, saved.progress().steps()));
  }
  run_.notify(
      absl::StrFormat("%s; rolled back to the weights of step %d%s%s", cause,
                      saved.progress().steps(),
                      saved.trainer().empty() ? ", with a new optimiser" : "",
                      in_a_row_ > 1 ? LowerRate(run_.training) : ""));
  return absl::OkStatus();
}

absl::StatusOr<bool> Rollbacks::ActOnVerdicts(const std::stop_token& stop) {
  Training& training = run_.training;
  Candidate latest;
  for (const Candidate& candidate : run_.gate.DecidedAfter(last_verdict_)) {
    last_verdict_ = candidate.number;
    if (candidate.verdict != v1::VERDICT_SKIPPED) latest = candidate;
    if (!candidate.promoted()) continue;
    set_back_ = false;
    training.set_rate_share(std::min(2 * training.rate_share(), 1.F));
  }
  if (!IsMuchWeaker(latest) ||
      (!setbacks_.empty() &&
       latest.stored_at.steps <= setbacks_.back().steps()))
    return false;
  v1::Checkpoint best;
  best.set_model(run_.gate.best()->bytes);
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::ParseModel(best.model()));
  // The first lessons may make a network play worse than at random.
  if (model.origin == net::Model::kUntrained) return false;

  const GameTotals totals = run_.ingester.totals();
  v1::Setback& setback = setbacks_.emplace_back();
  setback.set_games_of_best(
      run_.gate.candidates()[latest.opponent].stored_at.games);
  setback.set_games(totals.games);
  setback.set_steps(
      std::max(training.progress().steps(), latest.stored_at.steps));
  SPAR_RETURN_IF_ERROR(training.RollBack(best));
  run_.notify(absl::StrFormat(
      "candidate %d is %.0f Elo weaker than the best; going "
      "back to network %d%s, and not training on the %d games since",
      latest.number, -latest.estimate().elo, latest.opponent,
      std::exchange(set_back_, true) ? LowerRate(training) : "",
      setback.games() - setback.games_of_best()));
  SPAR_RETURN_IF_ERROR(run_.ingester.Refill(setbacks_, stop));
  const int64_t lacking =
      run_.config.window().min_positions() - run_.ingester.window().positions();
  training.Spend(totals.trainable_positions + std::max<int64_t>(lacking, 0));
  return true;
}

}  // namespace spar::learner
