#include "cli/reports/run_display.h"

#include <array>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "cli/reports/run_report.h"
#include "learner/monitoring/status_report.h"

namespace spar::cli {
namespace {

constexpr absl::Duration kRefresh = absl::Milliseconds(500);
// Rates are means over this long, and plain lines come this often.
constexpr double kPeriodSeconds = 10;

std::string Labelled(const std::vector<std::string>& lines) {
  constexpr std::array kLabels = {"time     ", "play     ", "training ",
                                  "losses   ", "gate     "};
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

absl::Status FollowRun(const learner::Learner& learner, LivePanel& panel,
                       const std::stop_token& stop) {
  std::deque<v1::RunStatus> recent = {learner.Describe()};
  int64_t announced = 0;
  NewVerdicts(recent.back(), announced);
  v1::Stall stall;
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
