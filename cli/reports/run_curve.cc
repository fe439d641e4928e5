#include "cli/reports/run_curve.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/reports/run_report.h"

namespace spar {
namespace {

constexpr int kCurveRows = 16;
constexpr int kLongestBar = 20;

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

}  // namespace

std::string FormatGap(const v1::EloGap& gap) {
  std::string text = absl::StrFormat("%+.0f", gap.elo());
  if (gap.error95() > 0) absl::StrAppendFormat(&text, " ± %.0f", gap.error95());
  if (gap.swept()) text += gap.elo() < 0 ? " or less" : " or more";
  return text;
}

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

}  // namespace spar
