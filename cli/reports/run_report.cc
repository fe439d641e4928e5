#include "cli/reports/run_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "games/formats/text.h"
#include "learner/lineage.h"
#include "learner/monitoring/status_report.h"
#include "learner/storage/database/candidate.h"

namespace spar::cli {
namespace {

using learner::FormatClock;
using learner::FormatGap;
using learner::RoleName;

constexpr int kCandidatesShown = 10;
constexpr int kCurveRows = 16;
constexpr int kLongestBar = 20;
constexpr absl::Duration kRefresh = absl::Milliseconds(500);
// Rates are means over this long, and plain lines come this often.
constexpr double kPeriodSeconds = 10;

struct CurveRow {
  std::string name;
  std::string time;
  v1::Standing standing;
};

// The first and the last network, evenly many between, and the anchors.
std::vector<CurveRow> CurveRows(const v1::RunStatus& status) {
  std::vector<CurveRow> rows;
  const int points = status.curve_size();
  const int shown = std::min(points, kCurveRows);
  for (int i = 0; i < shown; ++i) {
    const v1::CandidateStatus& network =
        status.curve(i * (points - 1) / std::max(shown - 1, 1));
    rows.push_back({absl::StrCat("network ", network.number()),
                    FormatClock(network.seconds()), network.standing()});
  }
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    if (anchor.has_standing())
      rows.push_back({anchor.name(), "", anchor.standing()});
  }
  return rows;
}

// Always 14 columns wide.
std::string GapCell(const v1::EloGap& gap) {
  if (gap.error95() == 0) return absl::StrFormat("%6d%8s", 0, "");
  return absl::StrFormat(
      "%+6.0f ± %-5s", gap.elo(),
      absl::StrFormat("%.0f%s", gap.error95(), gap.swept() ? "!" : ""));
}

double Ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

// A table of the run's rated networks and its anchors, with a bar for each and
// the notes that it needs.
std::vector<std::string> CurveLines(const v1::RunStatus& status) {
  const std::vector<CurveRow> rows = CurveRows(status);
  if (rows.size() < 2) return {};
  int width = 0;
  double highest = 1;
  bool swept = false;
  bool provisional = false;
  for (const auto& [name, time, standing] : rows) {
    width = std::max<int>(width, name.size());
    highest = std::max(highest, standing.to_first().elo());
    swept |= standing.to_first().swept() || standing.to_best().swept();
    provisional |= standing.provisional();
  }

  std::vector<std::string> lines = {
      absl::StrFormat("%-*s %8s  %-14s %-14s %6s", width, "", "time",
                      "to network 0", "to the best", "games")};
  for (const auto& [name, time, standing] : rows) {
    const double share = std::max(standing.to_first().elo(), 0.0) / highest;
    lines.push_back(absl::StrFormat(
        "%-*s %8s  %s %s %6d%s %s", width, name, time,
        GapCell(standing.to_first()), GapCell(standing.to_best()),
        standing.rating_games(), standing.provisional() ? "*" : " ",
        std::string(std::lround(kLongestBar * share), '#')));
    absl::StripTrailingAsciiWhitespace(&lines.back());
  }
  if (swept) lines.emplace_back("! rests on a clean sweep, so it may be wider");
  if (provisional)
    lines.emplace_back("* provisional: rests on matches at the gate");
  return lines;
}

// One line for each anchor that is not being played as it should be.
std::vector<std::string> AnchorTroubles(const v1::RunStatus& status) {
  std::vector<std::string> lines;
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    const auto add = [&](const auto&... words) {
      lines.push_back(absl::StrCat(anchor.name(), words...));
    };
    if (anchor.has_playable() && !anchor.playable()) {
      add(": no evaluator can play it");
    } else if (!anchor.failure().empty()) {
      add(" failed: ", anchor.failure());
    } else if (!anchor.has_standing()) {
      add(": no evaluator has rated it yet");
    }
    if (anchor.forfeits() > 0)
      add(": ", anchor.forfeits(), " forfeits, which are not rated");
  }
  return lines;
}

std::string FormatLosses(const v1::MeanLosses& losses) {
  return absl::StrFormat(
      "policy %.3f, reply %.3f, value %.3f, score %.3f, ownership %.3f",
      losses.policy(), losses.reply(), losses.value(), losses.score(),
      losses.ownership());
}

std::string FormatGate(const v1::RunStatus& status) {
  return absl::StrFormat("%d of %d candidates promoted", status.promotions(),
                         status.candidates());
}

// Nothing for a learner that trains alone.
std::string FormatProcesses(const v1::RunStatus& status) {
  return status.training_processes() > 1
             ? absl::StrCat(", on ", status.training_processes(), " processes")
             : "";
}

std::string FormatCompute(const v1::RunStatus& status) {
  std::string text = absl::StrFormat(
      "%.3g flops (%.3g in training), %.0f core seconds",
      learner::FlopsOf(status), status.training_flops(), status.core_seconds());
  if (status.gpu_seconds() > 0)
    absl::StrAppendFormat(&text, ", %.0f GPU seconds", status.gpu_seconds());
  return text;
}

// What it began from, and then its starts and settings in the order they came.
std::vector<std::string> LineageLines(const v1::Lineage& lineage) {
  std::vector<std::string> lines;
  for (const v1::Parent& parent : lineage.parents()) {
    lines.push_back(
        absl::StrCat("--", parent.kind(), " ", parent.path(), " (",
                     parent.kind() == learner::kFrom
                         ? parent.origin()
                         : absl::StrCat("run ", parent.origin(), " after ",
                                        parent.games(), " games"),
                     ")"));
  }
  std::multimap<std::pair<double, int64_t>, std::string> events;
  for (const v1::Start& start : lineage.starts()) {
    std::string text =
        absl::StrCat("Spar ", start.version(), ", seed ", start.seed());
    for (const std::string& part :
         {start.config_name(), start.limits(), start.group()})
      absl::StrAppend(&text, part.empty() ? "" : ", ", part);
    events.emplace(std::pair(start.seconds(), start.games()), text);
  }
  for (const v1::SettingChange& change : lineage.settings())
    events.emplace(std::pair(change.seconds(), change.games()),
                   change.setting());
  for (const auto& [at, text] : events)
    lines.push_back(absl::StrFormat("at game %d: %s", at.second, text));
  for (std::string& line : lines) line = ToUtf8Line(line);
  return lines;
}

std::vector<std::string> BalanceLines(const v1::RunStatus& status) {
  const v1::Balance& balance = status.balance();
  return {
      learner::FormatLimit(balance),
      absl::StrFormat("reuse %.1f lately and %.1f in all, for a target of %g",
                      balance.reuse(), status.reuse(), status.target_reuse()),
      absl::StrFormat("idle: actors %.0f%%, training %.0f%%, evaluators %.0f%%",
                      100 * balance.actors_idle(),
                      100 * balance.training_idle(),
                      100 * balance.evaluators_idle())};
}

std::string FormatWorker(const v1::WorkerStatus& worker) {
  if (worker.role() == v1::ROLE_TRAINER) {
    return absl::StrFormat("%s %s, heard %.0f s ago", worker.name(),
                           worker.backend(), worker.silent_seconds());
  }
  std::string text = absl::StrFormat(
      "%s %s, %d games, %.2f games/s, %.0f positions/s, heard %.0f s ago",
      worker.name(),
      worker.backend().empty() ? "(no network yet)" : worker.backend(),
      worker.games(), worker.games_per_second(), worker.positions_per_second(),
      worker.silent_seconds());
  if (worker.rejected_games() > 0) {
    absl::StrAppendFormat(&text, "; %d games rejected, the last as %s",
                          worker.rejected_games(), worker.last_rejection());
  }
  return text;
}

std::string FormatCandidate(const v1::CandidateStatus& candidate) {
  std::string text =
      absl::StrFormat("candidate %d (%s, %d games) %s", candidate.number(),
                      FormatClock(candidate.seconds()), candidate.games(),
                      candidate.verdict() == v1::VERDICT_UNSPECIFIED
                          ? "at the gate"
                          : learner::VerdictName(candidate.verdict()));
  if (candidate.match_games() == 0) return text;
  absl::StrAppendFormat(&text, ": %.1f%% of %d games",
                        100 * candidate.match_score(), candidate.match_games());
  if (candidate.has_points_per_game()) {
    absl::StrAppendFormat(&text, ", %+.3f ± %.3f points per game",
                          candidate.points_per_game(),
                          candidate.points_error95());
  }
  return text;
}

// By role, and then by name.
std::vector<v1::WorkerStatus> WorkersInOrder(const v1::RunStatus& status) {
  std::vector workers(status.workers().begin(), status.workers().end());
  std::ranges::sort(workers, {}, [](const v1::WorkerStatus& worker) {
    return std::pair<int, std::string_view>(worker.role(), worker.name());
  });
  return workers;
}

// A few short lines on a live run, with its rates since `before`.
std::vector<std::string> ProgressLines(const v1::RunStatus& before,
                                       const v1::RunStatus& now,
                                       double seconds_left) {
  const double seconds = now.seconds() - before.seconds();
  const double positions = now.positions() - before.positions();
  const double samples = now.samples() - before.samples();
  const double trainable =
      now.trainable_positions() - before.trainable_positions();
  std::string losses = now.steps() > 0 ? FormatLosses(now.losses())
                                       : "waiting for enough games to train on";
  if (now.borrowing() && now.has_held_out_losses()) {
    absl::StrAppendFormat(&losses, "; held out: policy %.3f, value %.3f",
                          now.held_out_losses().policy(),
                          now.held_out_losses().value());
  }
  std::string clock = FormatClock(now.seconds());
  if (std::isfinite(seconds_left)) {
    absl::StrAppend(&clock, " (", FormatClock(seconds_left), " left)");
  }
  return {
      absl::StrFormat("%s, %.3g flops", clock, learner::FlopsOf(now)),
      absl::StrFormat("%d games, %.0f moves each, %.0f positions/s, window %d",
                      now.games(),
                      Ratio(positions, now.games() - before.games()),
                      Ratio(positions, seconds), now.window_positions()),
      absl::StrFormat(
          "%dx%d, %d steps, %.0f samples/s, reuse %.1f, rate %.2g%s",
          now.blocks(), now.channels(), now.steps(), Ratio(samples, seconds),
          trainable > 0 ? samples / trainable : now.reuse(),
          now.learning_rate(), FormatProcesses(now)),
      losses,
      FormatGate(now),
      learner::FormatTrend(now)};
}

std::string Labelled(const std::vector<std::string>& lines) {
  constexpr std::array kLabels = {"time     ", "play     ", "training ",
                                  "losses   ", "gate     ", "strength "};
  std::string text;
  for (size_t i = 0; i < kLabels.size(); ++i)
    absl::StrAppend(&text, kLabels[i], lines.at(i), "\n");
  return text;
}

// The verdicts on candidates after `last`, which moves on to the latest.
std::vector<std::string> NewVerdicts(const v1::RunStatus& status,
                                     int64_t& last) {
  std::vector<std::string> lines;
  for (const v1::CandidateStatus& candidate : status.history()) {
    if (candidate.number() > last &&
        candidate.verdict() != v1::VERDICT_UNSPECIFIED) {
      last = candidate.number();
      lines.push_back(FormatCandidate(candidate));
    }
  }
  return lines;
}

// A stall is told of again when its cause changes or its length doubles.
bool IsNewStall(const v1::RunStatus& status, v1::Stall& last) {
  const v1::Stall& stall = status.stall();
  if (stall.cause() == last.cause() && stall.seconds() <= 2 * last.seconds())
    return false;
  last = stall;
  return status.has_stall();
}

// A shortage is told of when it begins, when its length doubles and when it
// ends. `told` has the length of each as it was last told.
std::vector<std::string> NewsOfShortages(
    const v1::RunStatus& status, std::map<v1::Stall::Cause, double>& told) {
  std::vector<std::string> lines;
  std::map<v1::Stall::Cause, double> going_on;
  for (const v1::Stall& shortage : status.holdups()) {
    double& seconds = going_on[shortage.cause()] = told[shortage.cause()];
    if (shortage.seconds() <= 2 * seconds) continue;
    seconds = shortage.seconds();
    lines.push_back("warning: " + learner::FormatShortage(shortage));
  }
  // Having no actors takes the place of waiting for their data.
  if (going_on.contains(v1::Stall::NO_ACTORS))
    told.erase(v1::Stall::WAITING_FOR_DATA);
  for (const auto& [cause, seconds] : told) {
    if (!going_on.contains(cause))
      lines.push_back(absl::StrCat("resolved: ", learner::ShortageName(cause)));
  }
  told = std::move(going_on);
  return lines;
}

}  // namespace

std::string FormatStatus(const v1::RunStatus& status) {
  std::string text;
  const auto add = [&text](std::string_view label, std::string_view line) {
    absl::StrAppendFormat(&text, "%-10s %s\n", label, line);
  };
  const char* ended =
      status.finished() ? ", finished after " : ", stopped after ";
  add("run",
      absl::StrCat(status.game(), status.live() ? ", running for " : ended,
                   FormatClock(status.seconds())));
  add("strength", learner::FormatTrend(status));
  add("play", absl::StrFormat("%d games, %d positions, %d games rejected",
                              status.games(), status.positions(),
                              status.rejected_games()));
  if (status.steps() > 0) {
    add("training",
        absl::StrFormat("%dx%d, %d steps, %d samples%s", status.blocks(),
                        status.channels(), status.steps(), status.samples(),
                        FormatProcesses(status)));
    add("losses", FormatLosses(status.losses()));
  }
  if (status.has_held_out_losses()) {
    add("held out", FormatLosses(status.held_out_losses()) +
                        (status.borrowing() ? "" : ", before self-play"));
  }
  add("compute", FormatCompute(status));
  std::string_view label = "balance";
  if (status.has_balance()) {
    for (const std::string& line : BalanceLines(status))
      add(std::exchange(label, ""), line);
  }
  label = "origin";
  for (const std::string& line : LineageLines(status.lineage()))
    add(std::exchange(label, ""), line);
  if (status.rollbacks() > 0)
    add("rollbacks",
        absl::StrCat(status.rollbacks(), ", after training went wrong"));
  if (status.paused()) add("training", "paused");
  add("gate", FormatGate(status));
  const int count = status.history_size();
  for (int i = std::max(0, count - kCandidatesShown); i < count; ++i) {
    add("", FormatCandidate(status.history(i)));
  }
  for (const std::string& line : learner::StallWarnings(status))
    add("warning", line);
  if (const auto curve = CurveLines(status); !curve.empty()) {
    add("rating", absl::StrFormat("Elo with 95%% intervals, from %d games",
                                  status.rating_games()));
    for (const std::string& line : curve) add("", line);
  }
  for (const std::string& line : AnchorTroubles(status)) add("anchor", line);
  add("best", status.best());
  if (status.deferred_calls() + status.refused_calls() > 0) {
    add("calls",
        absl::StrFormat("%d put off while the learner was behind, %d refused "
                        "to strangers",
                        status.deferred_calls(), status.refused_calls()));
  }
  for (const v1::WorkerStatus& worker : WorkersInOrder(status))
    add(RoleName(worker.role()), FormatWorker(worker));
  for (const v1::WorkerStatus& worker : status.absent_workers())
    add("absent",
        absl::StrCat(RoleName(worker.role()), " ", FormatWorker(worker)));
  return text;
}

std::string FormatResult(const v1::RunStatus& status) {
  std::string text = absl::StrFormat(
      "%s: %s.\n%d games, %d training steps and %.3g flops in %s; %s.\n",
      status.game(), learner::FormatTrend(status), status.games(),
      status.steps(), learner::FlopsOf(status), FormatClock(status.seconds()),
      FormatGate(status));
  if (status.has_held_out_losses()) {
    absl::StrAppend(&text, "Losses on the games held out",
                    status.borrowing() ? ": " : ", before self-play: ",
                    FormatLosses(status.held_out_losses()), ".\n");
  }
  absl::StrAppend(
      &text, "The best network is ", status.best(),
      status.promotions() == 0 ? ", still the one that the run began with" : "",
      "\n");
  if (status.candidates() > 0 &&
      status.history().rbegin()->verdict() == v1::VERDICT_UNSPECIFIED) {
    absl::StrAppendFormat(
        &text,
        "Candidate %d is newer, and still at the gate; resume to judge it\n",
        status.history().rbegin()->number());
  }
  if (status.has_stall())
    absl::StrAppend(&text, "Warning: ", learner::FormatStall(status.stall()),
                    "\n");
  return text;
}

absl::Status FollowRun(const learner::Learner& learner, LivePanel& panel,
                       const std::stop_token& stop) {
  std::deque<v1::RunStatus> recent = {learner.Describe()};
  int64_t announced = 0;
  NewVerdicts(recent.back(), announced);
  v1::Stall stall;
  double behind_at = 0;  // Warnings of that thin out as the run ages.
  std::map<v1::Stall::Cause, double> shortages;
  double last_line = recent.back().seconds();
  for (bool running = true; running;) {
    running = SleepFor(kRefresh, stop);
    const v1::RunStatus& now = recent.emplace_back(learner.Describe());
    for (const std::string& line : NewVerdicts(now, announced)) panel.Log(line);
    if (running) {
      for (const std::string& line : NewsOfShortages(now, shortages))
        panel.Log(line);
    }
    if (now.paused() != recent.end()[-2].paused())
      panel.Log(now.paused() ? "training is paused" : "training goes on");
    if (running && learner::ReuseWarning(now) &&
        now.seconds() > 2 * behind_at) {
      behind_at = now.seconds();
      panel.Log("warning: " + learner::FormatLimit(now.balance()));
    }
    if (IsNewStall(now, stall))
      panel.Log("warning: " + learner::FormatStall(stall));
    while (now.seconds() - recent[1].seconds() >= kPeriodSeconds) {
      recent.pop_front();
    }
    const auto lines =
        ProgressLines(recent.front(), now, learner.SecondsLeft());
    if (LivePanel::IsPossible()) {
      panel.Show(Labelled(lines));
    } else if (now.seconds() - last_line >= kPeriodSeconds) {
      last_line = now.seconds();
      panel.Log(absl::StrJoin(lines, " | "));
    }
  }
  panel.Release();
  return absl::OkStatus();
}

}  // namespace spar::cli
