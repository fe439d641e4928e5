#include "web/server/run_summary.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/status_report.h"
#include "learner/storage/run_lock.h"

namespace spar::web {
namespace {

constexpr int kRestPerLook = 9;
constexpr absl::Duration kLongestRest = absl::Seconds(5);
// Games arrive in bursts, so a speed over less time would be mostly noise.
constexpr double kShortestSpell = 5;

// A crash takes the run's clock back to its last checkpoint, and what was
// recorded after that gives way.
void Append(const v1::RunStatus& reading,
            std::vector<v1::RunStatus>& readings) {
  while (readings.size() > 1 &&
         readings.back().seconds() > reading.seconds() - kShortestSpell)
    readings.pop_back();
  if (reading.seconds() > readings.back().seconds())
    readings.push_back(reading);
}

std::string Doing(const v1::RunStatus& status) {
  const int actors = learner::CountWorkers(status, v1::ROLE_ACTOR);
  if (status.trained()) return "Training is over.";
  if (status.paused()) return "Training is paused.";
  if (status.borrowing()) return "Training on other runs' games.";
  if (actors == 0) return "Waiting for an actor to connect and play games.";
  const std::string players = Counted(actors, "actor", "actors");
  if (status.steps() == 0)
    return absl::StrCat("Waiting for enough games from ", players,
                        " to start training.");
  if (std::ranges::count(status.holdups(), v1::Stall::WAITING_FOR_DATA,
                         &v1::Stall::cause) > 0)
    return absl::StrCat("Training is waiting for more games from ", players,
                        ".");
  return absl::StrCat("Training on the games of ", players, ".");
}

std::string AtTheGate(const v1::RunStatus& status) {
  if (status.history().empty()) return "";
  const v1::CandidateStatus& last = *status.history().rbegin();
  if (last.verdict() != v1::VERDICT_UNSPECIFIED) return "";
  return absl::StrCat(" Network ", last.number(),
                      learner::CountWorkers(status, v1::ROLE_EVALUATOR) > 0
                          ? " is playing the best one at the gate."
                          : " is waiting at the gate for an evaluator.");
}

Json Warnings(const v1::RunStatus& status) {
  Json warnings = learner::StallWarnings(status);
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    if (!anchor.failure().empty())
      warnings.push_back(
          absl::StrCat("Anchor ", anchor.name(), ": ", anchor.failure()));
  }
  return warnings;
}

// The latest, and before them the best's if that is older.
Json GateMatches(const v1::RunStatus& status) {
  std::vector candidates(status.history().begin(), status.history().end());
  for (const v1::CandidateStatus& network : status.curve()) {
    if (network.number() == status.best_network() && !candidates.empty() &&
        network.number() < candidates.front().number())
      candidates.insert(candidates.begin(), network);
  }
  Json matches = Json::array();
  for (const v1::CandidateStatus& candidate : candidates) {
    Json& match = matches.emplace_back(learner::NetworkJson(candidate));
    match["verdict"] = learner::VerdictName(candidate.verdict());
    match["match_games"] = candidate.match_games();
    match["match_score"] = candidate.match_score();
    if (candidate.has_points_per_game())
      match["points_per_game"] = candidate.points_per_game();
  }
  return matches;
}

// It changes when a learner starts or ends, and with its metrics in between.
std::string StampOf(const learner::RunFolder& folder) {
  std::string stamp = learner::RunLock::IsHeld(folder) ? "live" : "stopped";
  for (const Path& file : {folder.database(), folder.database_log(),
                           folder.checkpoint(), folder.games()}) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    absl::StrAppend(&stamp, " ", written.time_since_epoch().count());
  }
  return stamp;
}

absl::StatusOr<Json> ReportOf(const v1::RunStatus& status, StatusSource source,
                              learner::RunDatabase& database) {
  Json report = learner::StatusJson(status);
  report["headline"] = Headline(status, source);
  report["warnings"] = Warnings(status);
  report["blocks"] = status.blocks();
  report["channels"] = status.channels();
  report["gate"] = GateMatches(status);
  SPAR_ASSIGN_OR_RETURN(report["history"], ReadHistory(database, status));
  return report;
}

}  // namespace

absl::StatusOr<Json> ReadHistory(learner::RunDatabase& database,
                                 const v1::RunStatus& now) {
  SPAR_ASSIGN_OR_RETURN(const auto stored,
                        database.SampleMetrics(kMostHistoryPoints));
  std::vector<v1::RunStatus> readings(1);  // The first is all zeros.
  for (const v1::RunStatus& reading : stored) Append(reading, readings);
  if (now.seconds() >= readings.back().seconds()) Append(now, readings);

  Json history = Json::array();
  for (size_t i = 1; i < readings.size(); ++i) {
    const v1::RunStatus& before = readings[i - 1];
    const v1::RunStatus& reading = readings[i];
    const auto speed = [&](int64_t gain) {
      return std::max<int64_t>(gain, 0) /
             (reading.seconds() - before.seconds());
    };
    history.push_back(
        {{"seconds", reading.seconds()},
         {"games", reading.games()},
         {"games_per_second", speed(reading.games() - before.games())},
         {"positions_per_second",
          speed(reading.positions() - before.positions())},
         {"samples_per_second", speed(reading.samples() - before.samples())},
         {"losses", learner::NamedLosses(reading.losses())}});
  }
  return history;
}

std::string Headline(const v1::RunStatus& status, StatusSource source) {
  if (!status.live()) {
    return status.finished()
               ? "Finished. The run has reached its limit."
               : "Stopped. The command that started this run resumes it.";
  }
  if (source == StatusSource::kFiles)
    return "A learner is running but does not answer, so this is what it has "
           "stored.";
  return Doing(status) + AtTheGate(status);
}

absl::StatusOr<Json> RunWatch::Report() {
  const absl::MutexLock lock(mutex_);
  const absl::Time start = SteadyNow();
  if (start < good_until_) return report_;
  SPAR_ASSIGN_OR_RETURN(report_, Look());
  const absl::Time end = SteadyNow();
  good_until_ = end + std::min(kRestPerLook * (end - start), kLongestRest);
  return report_;
}

absl::StatusOr<Json> RunWatch::ReportEnd(v1::RunStatus last) {
  last.set_live(false);
  last.clear_workers();
  last.clear_absent_workers();
  last.clear_holdups();
  last.clear_training_processes();
  SPAR_ASSIGN_OR_RETURN(const auto database, run_.OpenDatabase());
  const absl::MutexLock lock(mutex_);
  SPAR_ASSIGN_OR_RETURN(report_,
                        ReportOf(last, StatusSource::kLearner, *database));
  good_until_ = absl::InfiniteFuture();
  return report_;
}

absl::StatusOr<Json> RunWatch::Look() {
  SPAR_ASSIGN_OR_RETURN(const auto database, run_.OpenDatabase());
  const absl::StatusOr<v1::RunStatus> live =
      learner::RunLock::IsHeld(run_.folder)
          ? ask_()
          : absl::UnavailableError("no learner");
  const bool heard = live.ok() && live->run_id() == run_.id;
  if (std::string stamp = StampOf(run_.folder); !heard && stamp != stamp_) {
    SPAR_ASSIGN_OR_RETURN(stored_, learner::ReadRunStatus(run_.folder));
    stamp_ = std::move(stamp);
  }
  return heard ? ReportOf(*live, StatusSource::kLearner, *database)
               : ReportOf(stored_, StatusSource::kFiles, *database);
}

}  // namespace spar::web
