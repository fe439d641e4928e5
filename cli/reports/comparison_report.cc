#include "cli/reports/comparison_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/reports/text_table.h"
#include "games/formats/text.h"
#include "nlohmann/json.hpp"

namespace spar::cli {
namespace {

using experiments::Curve;
using experiments::CurvePoint;

std::string Signed(double elo) {
  return std::lround(elo) == 0 ? "0" : absl::StrFormat("%+d", std::lround(elo));
}

std::string WithError(const std::optional<rating::Rating>& gap) {
  if (!gap) return "";
  return absl::StrFormat("%s +/- %-3d", Signed(gap->elo),
                         std::lround(gap->error95));
}

std::string ComparisonTable(const experiments::Comparison& comparison) {
  std::multimap<double, TextRow> by_budget;
  for (const Curve& curve : comparison.curves) {
    for (const CurvePoint& point : curve.points) {
      const auto [low, high] = std::ranges::minmax(point.by_run);
      by_budget.emplace(
          point.compute,
          TextRow{experiments::FormatCompute(point.compute), Signed(point.elo),
                  curve.runs.size() == 1
                      ? "1"
                      : absl::StrCat(curve.runs.size(), ": ", Signed(low),
                                     " to ", Signed(high)),
                  WithError(point.gain), WithError(point.gap),
                  ToUtf8Line(curve.name)});
    }
  }
  std::vector<TextRow> rows = {{std::string(NameOf(comparison.measure)), "Elo",
                                "runs", "gain", "gap", "setting"}};
  for (const TextRow& row : std::views::values(by_budget)) rows.push_back(row);
  for (const auto& [name, gap] : comparison.anchors)
    rows.push_back(
        {"anchor", Signed(gap.elo), "", "", WithError(gap), ToUtf8Line(name)});
  return FormatTextTable(rows);
}

// At the largest budget that it shares with the reference.
std::string Verdict(const Curve& curve,
                    const experiments::Comparison& comparison) {
  const std::string name = ToUtf8Line(curve.name);
  const std::string reference = ToUtf8Line(comparison.curves.front().name);
  for (const CurvePoint& point : std::views::reverse(curve.points)) {
    if (!point.gap) continue;
    const auto& [elo, error] = *point.gap;
    const char* ahead = elo > 0 ? "stronger than" : "weaker than";
    std::string text = absl::StrFormat(
        "At %s %s, %s is %s %s: %s ± %.0f Elo.",
        experiments::FormatCompute(point.compute), NameOf(comparison.measure),
        name, std::abs(elo) > error ? ahead : "not clearly different from",
        reference, Signed(elo), error);
    if (const std::optional<double> factor = curve.compute_factor) {
      absl::StrAppend(&text, " For equal strength it needs about ",
                      *factor > 1 ? absl::StrFormat("1/%.1f of", *factor)
                                  : absl::StrFormat("%.1f times", 1 / *factor),
                      " the ", NameOf(comparison.measure), ".");
    }
    return text + "\n";
  }
  return absl::StrCat(name, " shares no budget with ", reference, ".\n");
}

void AddRating(const std::string& name,
               const std::optional<rating::Rating>& rating,
               nlohmann::ordered_json& json) {
  json[name] = nullptr;
  json[name + "_error95"] = nullptr;
  if (!rating) return;
  json[name] = rating->elo;
  json[name + "_error95"] = rating->error95;
}

}  // namespace

std::string FormatComparison(const experiments::Comparison& comparison,
                             int visits) {
  const std::vector<Curve>& curves = comparison.curves;
  std::string text = absl::StrFormat(
      "%s\nFrom %d games of %s at %d visits, with 95%% intervals. A gain is "
      "over "
      "the budget before.\nA gap is over %s, at whose end Elo is 0.\n",
      ComparisonTable(comparison), comparison.games, comparison.game, visits,
      ToUtf8Line(curves.front().name));
  if (std::ranges::all_of(
          curves, [](const Curve& one) { return one.runs.size() == 1; })) {
    text +=
        "With one run of each setting, the intervals leave out the luck of "
        "training, which is often larger.\n";
  }
  for (const Path& run : comparison.unfinished) {
    absl::StrAppend(
        &text, "Warning: ", ToUtf8Line(run.string()),
        " has not reached a limit, so it lacks the learning rate's decay.\n");
  }
  if (curves.size() > 1) text += "\n";
  for (const Curve& curve : std::views::drop(curves, 1))
    text += Verdict(curve, comparison);
  return text;
}

std::string FormatComparisonJson(const experiments::Comparison& comparison,
                                 int visits) {
  using Json = nlohmann::ordered_json;
  Json json = {{"game", comparison.game},    {"by", NameOf(comparison.measure)},
               {"visits", visits},           {"games", comparison.games},
               {"settings", Json::array()},  {"anchors", Json::array()},
               {"unfinished", Json::array()}};
  for (const Path& run : comparison.unfinished)
    json["unfinished"].push_back(run.string());
  for (const Curve& curve : comparison.curves) {
    Json setting = {{"name", curve.name}, {"compute_factor", nullptr}};
    if (curve.compute_factor) setting["compute_factor"] = *curve.compute_factor;
    for (const Path& run : curve.runs) setting["runs"].push_back(run.string());
    for (const CurvePoint& point : curve.points) {
      Json& entry =
          setting["curve"].emplace_back(Json{{"compute", point.compute},
                                             {"elo", point.elo},
                                             {"elo_by_run", point.by_run}});
      AddRating("gain", point.gain, entry);
      AddRating("gap", point.gap, entry);
    }
    json["settings"].push_back(setting);
  }
  for (const auto& [name, gap] : comparison.anchors)
    AddRating("elo", gap, json["anchors"].emplace_back(Json{{"name", name}}));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace spar::cli
