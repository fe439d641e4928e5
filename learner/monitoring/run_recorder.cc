#include "learner/monitoring/run_recorder.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "learner/monitoring/named_losses.h"

namespace spar::learner {
namespace {

// A speed over less than this is mostly noise.
constexpr double kShortestSpanSeconds = 1;

void AddScalar(std::vector<Scalar>& scalars, std::string tag, double value) {
  scalars.push_back({std::move(tag), value});
}

void AddSpeeds(const v1::RunStatus& before, const v1::RunStatus& now,
               std::vector<Scalar>& scalars) {
  const double seconds = now.seconds() - before.seconds();
  if (seconds < kShortestSpanSeconds) return;
  const auto add = [&](const char* tag, int64_t gain) {
    if (gain >= 0) AddScalar(scalars, tag, gain / seconds);
  };
  add("speed/games_per_second", now.games() - before.games());
  add("speed/positions_per_second", now.positions() - before.positions());
  add("speed/samples_per_second", now.samples() - before.samples());
}

void AddStrength(const v1::RunStatus& now, std::vector<Scalar>& scalars) {
  AddScalar(scalars, "strength/elo", now.elo());
  AddScalar(scalars, "strength/elo_error95",
            now.standing().to_first().error95());
  for (const v1::AnchorStatus& anchor : now.anchors()) {
    if (!anchor.has_standing()) continue;
    AddScalar(scalars, "strength/elo_over/" + anchor.name(),
              -anchor.standing().to_best().elo());
  }
  AddScalar(scalars, "gate/candidates", now.candidates());
  AddScalar(scalars, "gate/promotions", now.promotions());
  for (const v1::CandidateStatus& last : std::views::reverse(now.history())) {
    if (last.verdict() != v1::VERDICT_PROMOTED &&
        last.verdict() != v1::VERDICT_REJECTED)
      continue;
    if (last.match_games() > 0)
      AddScalar(scalars, "gate/last_score", last.match_score());
    break;
  }
}

}  // namespace

std::vector<Scalar> RunScalars(const v1::RunStatus& before,
                               const v1::RunStatus& now) {
  std::vector<Scalar> scalars;
  for (const auto& [head, loss] : NamedLosses(now.losses()))
    AddScalar(scalars, "loss/" + head, loss);
  if (now.steps() > 0)
    AddScalar(scalars, "training/learning_rate", now.learning_rate());
  AddScalar(scalars, "training/window_positions", now.window_positions());
  AddScalar(scalars, "games/stored", now.games());
  AddScalar(scalars, "games/rejected", now.rejected_games());
  if (const int64_t games = now.games() - before.games(); games > 0) {
    AddScalar(scalars, "games/mean_length",
              1.0 * (now.positions() - before.positions()) / games);
  }
  const auto count = [&now](v1::Role role) {
    return std::ranges::count(now.workers(), role, &v1::WorkerStatus::role);
  };
  AddScalar(scalars, "workers/actors", count(v1::ROLE_ACTOR));
  AddScalar(scalars, "workers/evaluators", count(v1::ROLE_EVALUATOR));
  AddSpeeds(before, now, scalars);
  AddStrength(now, scalars);
  return scalars;
}

RunRecorder::RunRecorder(Path dir, std::function<v1::RunStatus()> describe,
                         std::function<void(std::string_view)> log,
                         absl::Duration interval)
    : describe_(std::move(describe)),
      log_(std::move(log)),
      file_(std::move(dir)),
      last_(describe_()),
      earlier_(last_) {
  Record(last_);
  thread_ = std::jthread(std::bind_front(&RunRecorder::Follow, this, interval));
}

void RunRecorder::Follow(absl::Duration interval, const std::stop_token& stop) {
  while (SleepFor(interval, stop)) {
    v1::RunStatus now = describe_();
    if (now.steps() != last_.steps()) Record(std::move(now));
  }
  Record(describe_());
}

void RunRecorder::Record(v1::RunStatus now) {
  // A point that replaces the last one covers that one's span too.
  if (now.steps() != last_.steps()) earlier_ = std::move(last_);
  last_ = std::move(now);
  const absl::Status status =
      file_.Write(absl::Now(), last_.steps(), RunScalars(earlier_, last_));
  if (!std::exchange(failing_, !status.ok()) && failing_) {
    log_(absl::StrCat("warning: TensorBoard's curves will have a gap: ",
                      status.message()));
  }
}

}  // namespace spar::learner
