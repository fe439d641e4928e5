#include "cli/reports/run_display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "cli/reports/run_report.h"
#include "learner/learner.h"

namespace spar::cli {
namespace {

constexpr absl::Duration kRefresh = absl::Milliseconds(500);
// Rates are means over this long, and plain lines come this often.
constexpr double kPeriodSeconds = 10;

bool IsTerminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

size_t TerminalWidth() {
  winsize size = {};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
  return known && size.ws_col > 0 ? size.ws_col : 80;
}

std::vector<std::string> Labelled(std::vector<std::string> lines) {
  constexpr std::array kLabels = {"time     ", "play     ", "training ",
                                  "losses   ", "gate     "};
  for (size_t i = 0; i < kLabels.size(); ++i) lines.at(i).insert(0, kLabels[i]);
  return lines;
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

// A spell is told of again when its cause changes or its length doubles.
bool IsNewStall(const v1::RunStatus& status, v1::Stall& last) {
  const v1::Stall& stall = status.stall();
  if (stall.cause() == last.cause() && stall.seconds() <= 2 * last.seconds())
    return false;
  last = stall;
  return status.has_stall();
}

// A hold-up is told of when it begins, when its length doubles and when it
// ends. `told` has the length of each as it was last told.
std::vector<std::string> NewsOfHoldups(
    const v1::RunStatus& status, std::map<v1::Stall::Cause, double>& told) {
  std::vector<std::string> lines;
  std::map<v1::Stall::Cause, double> going_on;
  for (const v1::Stall& holdup : status.holdups()) {
    double& seconds = going_on[holdup.cause()] = told[holdup.cause()];
    if (holdup.seconds() <= 2 * seconds) continue;
    seconds = holdup.seconds();
    lines.push_back("warning: " + FormatHoldup(holdup));
  }
  // Having no actors takes the place of waiting for their data.
  if (going_on.contains(v1::Stall::NO_ACTORS))
    told.erase(v1::Stall::WAITING_FOR_DATA);
  for (const auto& [cause, seconds] : told) {
    if (!going_on.contains(cause))
      lines.push_back(absl::StrCat("resolved: ", HoldupName(cause)));
  }
  told = std::move(going_on);
  return lines;
}

}  // namespace

RunDisplay::RunDisplay() : terminal_(IsTerminal()) {}

void RunDisplay::Log(std::string_view line) {
  const absl::MutexLock lock(mutex_);
  Redraw(absl::StrCat(line, "\n"), panel_);
}

void RunDisplay::Redraw(std::string_view above,
                        std::vector<std::string> panel) {
  std::string text;
  // Up to the panel's first line, and erase from there down.
  if (!panel_.empty()) text = absl::StrCat("\r\033[", panel_.size(), "A\033[J");
  absl::StrAppend(&text, above);
  // A line that wrapped would throw that count off.
  for (const std::string& line : panel) {
    absl::StrAppend(&text, line.substr(0, TerminalWidth() - 1), "\n");
  }
  panel_ = std::move(panel);
  std::cerr << text << std::flush;
}

absl::Status RunDisplay::Follow(const learner::Learner& learner,
                                const std::stop_token& stop) {
  std::deque<v1::RunStatus> recent = {learner.Describe()};
  int64_t announced = 0;
  NewVerdicts(recent.back(), announced);
  v1::Stall stall;
  std::map<v1::Stall::Cause, double> holdups;
  double last_line = recent.back().seconds();
  for (bool running = true; running;) {
    running = SleepFor(kRefresh, stop);
    const v1::RunStatus& now = recent.emplace_back(learner.Describe());
    for (const std::string& line : NewVerdicts(now, announced)) Log(line);
    if (running) {
      for (const std::string& line : NewsOfHoldups(now, holdups)) Log(line);
    }
    if (now.paused() != recent.end()[-2].paused())
      Log(now.paused() ? "training is paused" : "training goes on");
    if (IsNewStall(now, stall)) Log("warning: " + FormatStall(stall));
    while (now.seconds() - recent[1].seconds() >= kPeriodSeconds) {
      recent.pop_front();
    }
    auto lines = ProgressLines(recent.front(), now, learner.SecondsLeft());
    if (terminal_) {
      const absl::MutexLock lock(mutex_);
      Redraw("", Labelled(std::move(lines)));
    } else if (now.seconds() - last_line >= kPeriodSeconds) {
      last_line = now.seconds();
      Log(absl::StrJoin(lines, " | "));
    }
  }
  const absl::MutexLock lock(mutex_);
  panel_.clear();
  return absl::OkStatus();
}

}  // namespace spar::cli
