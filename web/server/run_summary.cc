#include "web/server/run_summary.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/run_lock.h"
#include "web/server/run_history.h"

namespace spar::web {
namespace {

int CountOf(const v1::RunStatus& status, v1::Role role) {
  return std::ranges::count(status.workers(), role, &v1::WorkerStatus::role);
}

std::string Doing(const v1::RunStatus& status) {
  const int actors = CountOf(status, v1::ROLE_ACTOR);
  if (status.trained()) return "Training is over.";
  if (status.paused()) return "Training is paused.";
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
                      CountOf(status, v1::ROLE_EVALUATOR) > 0
                          ? " is playing the best one at the gate."
                          : " is waiting at the gate for an evaluator.");
}

Json Warnings(const v1::RunStatus& status) {
  Json warnings = Json::array();
  if (status.has_stall())
    warnings.push_back("No promotion for a long time: " +
                       status.stall().explanation());
  for (const v1::Stall& holdup : status.holdups())
    warnings.push_back("Held up: " + holdup.explanation());
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    if (!anchor.failure().empty())
      warnings.push_back(
          absl::StrCat("Anchor ", anchor.name(), ": ", anchor.failure()));
  }
  return warnings;
}

Json RatingOf(const v1::Standing& standing) {
  return {{"elo", standing.to_first().elo()},
          {"error", standing.to_first().error95()},
          {"swept", standing.to_first().swept()},
          {"provisional", standing.provisional()}};
}

std::string VerdictOf(const v1::CandidateStatus& candidate) {
  if (candidate.verdict() == v1::VERDICT_UNSPECIFIED) return "open";
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::Verdict_Name(candidate.verdict()), "VERDICT_"));
}

Json CandidatesOf(const auto& candidates) {
  Json list = Json::array();
  for (const v1::CandidateStatus& candidate : candidates) {
    list.push_back({{"number", candidate.number()},
                    {"seconds", candidate.seconds()},
                    {"games", candidate.games()},
                    {"verdict", VerdictOf(candidate)},
                    {"match_games", candidate.match_games()},
                    {"match_score", candidate.match_score()}});
    if (candidate.has_points_per_game())
      list.back()["points_per_game"] = candidate.points_per_game();
    if (candidate.has_standing())
      list.back()["rating"] = RatingOf(candidate.standing());
  }
  return list;
}

Json AnchorsOf(const v1::RunStatus& status) {
  Json anchors = Json::array();
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    if (anchor.has_standing())
      anchors.push_back(
          {{"name", anchor.name()}, {"rating", RatingOf(anchor.standing())}});
  }
  return anchors;
}

Json WorkersOf(const v1::RunStatus& status) {
  Json workers = Json::array();
  const auto add = [&workers](const v1::WorkerStatus& worker, bool present) {
    workers.push_back(
        {{"role", worker.role() == v1::ROLE_ACTOR ? "actor" : "evaluator"},
         {"name", worker.name()},
         {"backend", worker.backend()},
         {"present", present},
         {"silent_seconds", worker.silent_seconds()},
         {"games", worker.games()},
         {"games_per_second", worker.games_per_second()},
         {"rejected_games", worker.rejected_games()}});
  };
  for (const auto& worker : status.workers()) add(worker, true);
  for (const auto& worker : status.absent_workers()) add(worker, false);
  return workers;
}

}  // namespace

std::string Headline(const v1::RunStatus& status, StatusSource source) {
  if (!status.live())
    return "Stopped. The command that started this run resumes it.";
  if (source == StatusSource::kFiles)
    return "A learner is running but does not answer, so this is what it has "
           "stored.";
  return Doing(status) + AtTheGate(status);
}

Json Summarise(const v1::RunStatus& status, StatusSource source) {
  return {{"live", status.live()},
          {"headline", Headline(status, source)},
          {"warnings", Warnings(status)},
          {"seconds", status.seconds()},
          {"games", status.games()},
          {"positions", status.positions()},
          {"steps", status.steps()},
          {"blocks", status.blocks()},
          {"channels", status.channels()},
          {"candidates", status.candidates()},
          {"promotions", status.promotions()},
          {"rated_network", status.rated_network()},
          {"rating", RatingOf(status.standing())},
          {"curve", CandidatesOf(status.curve())},
          {"gate", CandidatesOf(status.history())},
          {"anchors", AnchorsOf(status)},
          {"workers", WorkersOf(status)}};
}

namespace {

constexpr int kRestPerLook = 9;
constexpr absl::Duration kLongestRest = absl::Seconds(5);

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

}  // namespace

absl::StatusOr<Json> RunWatch::Report() {
  const absl::MutexLock lock(mutex_);
  const absl::Time start = absl::Now();
  if (start < good_until_) return report_;
  SPAR_ASSIGN_OR_RETURN(report_, Look());
  const absl::Time end = absl::Now();
  good_until_ = end + std::min(kRestPerLook * (end - start), kLongestRest);
  return report_;
}

absl::StatusOr<Json> RunWatch::Look() {
  SPAR_ASSIGN_OR_RETURN(learner::Sqlite database, run_.OpenDatabase());
  const absl::StatusOr<v1::RunStatus> live =
      learner::RunLock::IsHeld(run_.folder)
          ? ask_()
          : absl::UnavailableError("no learner");
  const bool heard = live.ok() && live->run_id() == run_.id;
  if (std::string stamp = StampOf(run_.folder); !heard && stamp != stamp_) {
    SPAR_ASSIGN_OR_RETURN(stored_, learner::ReadRunStatus(run_.folder));
    stamp_ = std::move(stamp);
  }
  const v1::RunStatus& status = heard ? *live : stored_;
  Json report =
      Summarise(status, heard ? StatusSource::kLearner : StatusSource::kFiles);
  SPAR_ASSIGN_OR_RETURN(report["history"], ReadHistory(database, status));
  return report;
}

}  // namespace spar::web
