#include "cli/reports/analysis_report.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/flags/record_argument.h"
#include "nlohmann/json.hpp"

namespace spar::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMovesInTable = 20;
constexpr int kLeastMoveWidth = 14;

// Without the digits that a float gains as a double, or the sign of a zero.
double Rounded(float value) { return (std::round(value * 1e6) / 1e6) + 0.0; }

void AddProspects(float value, std::optional<float> lead, Json& json) {
  if (!lead) return;
  json["win_rate"] = Rounded(engine::WinRate(value));
  json["score_lead"] = Rounded(*lead);
}

Json ToJson(const engine::Analysis& analysis) {
  Json moves = Json::array();
  for (const engine::AnalysedMove& move : analysis.moves) {
    moves.push_back({{"move", move.name},
                     {"value", Rounded(move.value)},
                     {"visits", move.visits},
                     {"prior", Rounded(move.prior)},
                     {"after", move.after}});
    AddProspects(move.value, move.lead, moves.back());
    if (move.ply) moves.back()["ply"] = *move.ply;
    if (move.match_value)
      moves.back()["match_value"] = Rounded(*move.match_value);
  }
  Json json = {{"position", analysis.position},
               {"value", Rounded(analysis.value)},
               {"moves", moves}};
  AddProspects(analysis.value, analysis.lead, json);
  return json;
}

std::string Line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string FormatTable(std::span<const engine::AnalysedMove> moves) {
  int width = kLeastMoveWidth;
  for (const engine::AnalysedMove& move : moves)
    width = std::max(width, static_cast<int>(move.name.size()));
  std::string text =
      absl::StrFormat("  %-*s  value   visits   prior%s%s%s\n", width, "move",
                      moves.front().lead ? "  win rate    lead" : "",
                      moves.front().ply ? "  ply" : "",
                      moves.front().match_value ? "  at this score" : "");
  for (const engine::AnalysedMove& move : moves) {
    absl::StrAppendFormat(&text, "  %-*s %+.3f %8d %6.1f%%", width, move.name,
                          move.value, move.visits, 100 * move.prior);
    if (move.lead) {
      absl::StrAppendFormat(&text, " %8.1f%% %+7.1f",
                            100 * engine::WinRate(move.value), *move.lead);
    }
    if (move.ply) absl::StrAppendFormat(&text, " %4d", *move.ply);
    if (move.match_value)
      absl::StrAppendFormat(&text, " %+14.3f", *move.match_value);
    text += '\n';
  }
  return text;
}

std::string FormatMoveLine(const engine::ReviewedMove& move) {
  const engine::Fault* fault = move.fault();
  std::string line = absl::StrFormat(
      "%5d  %-14s %+.2f", move.ply,
      absl::StrCat(move.mover == Turn::kFirst ? "" : "... ", move.played().name,
                   fault != nullptr ? fault->mark : ""),
      move.played().value);
  if (fault != nullptr) {
    absl::StrAppendFormat(&line, "  %s; %s keeps %+.2f", fault->name,
                          move.best().name, move.best().value);
  }
  return line + "\n";
}

}  // namespace

std::string FormatFaults(const engine::Review& review, Turn side,
                         const std::string& player) {
  std::string line = player;
  if (line.empty())
    line = side == Turn::kFirst ? "first player" : "second player";
  line += ":";
  for (const engine::Fault& fault : engine::kFaults) {
    const auto count = std::ranges::count_if(
        review.moves, [&](const engine::ReviewedMove& move) {
          return move.mover == side && move.fault() == &fault;
        });
    absl::StrAppend(&line, &fault == engine::kFaults.data() ? " " : ", ",
                    fault.name, " ", count);
  }
  return absl::StrCat("  ", line, "\n");
}

std::string FormatAnalysis(const engine::Analysis& analysis) {
  std::string text = absl::StrFormat(
      "%s\n  %s %+.3f for the side to move",
      analysis.position.empty() ? "start" : analysis.position,
      analysis.finished ? "finished:" : "value", analysis.value);
  if (analysis.lead) {
    absl::StrAppendFormat(&text, ": win rate %.1f%%, lead %+.1f",
                          100 * engine::WinRate(analysis.value),
                          *analysis.lead);
  }
  text += '\n';
  if (analysis.moves.empty()) return text;
  const size_t shown = std::min(analysis.moves.size(), kMovesInTable);
  text += FormatTable(std::span(analysis.moves).first(shown));
  if (shown < analysis.moves.size())
    absl::StrAppend(&text, "  and ", analysis.moves.size() - shown, " more\n");
  return text;
}

std::string FormatAnalysisJson(const engine::Analysis& analysis) {
  return Line(ToJson(analysis));
}

std::string FormatReview(const Record& record, const engine::Review& review) {
  std::string text = DescribeRecord(record) + "\n";
  if (!review.moves.empty()) {
    text += "  ply  move           value\n";
    for (const engine::ReviewedMove& move : review.moves)
      text += FormatMoveLine(move);
    absl::StrAppend(&text,
                    FormatFaults(review, Turn::kFirst, record.first_player),
                    FormatFaults(review, Turn::kSecond, record.second_player));
  }
  if (review.end) text += FormatAnalysis(*review.end);
  return text + "\n";
}

std::string FormatReviewJson(const Record& record,
                             const engine::Review& review) {
  int ply = 0;  // Throws of the dice do not count.
  const auto placed = [&](const engine::Analysis& analysis) {
    Json json = {{"number", record.number}, {"ply", ++ply}};
    json.update(ToJson(analysis));
    return json;
  };
  const std::vector<const engine::ReviewedMove*> mistakes =
      engine::LargestMistakes(review);
  std::string text;
  for (const engine::ReviewedMove& move : review.moves) {
    Json json = placed(move.analysis);
    json["player"] =
        move.mover == Turn::kFirst ? record.first_player : record.second_player;
    json["played"] = move.played().name;
    json["loss"] = Rounded(move.loss());
    json["mark"] = move.fault() != nullptr ? move.fault()->mark : "";
    if (move.played().lead) {
      json["colour"] = move.mover == Turn::kFirst ? "B" : "W";
      json["points_lost"] = Rounded(move.points_lost());
      const auto place = std::ranges::find(mistakes, &move);
      if (place != mistakes.end())
        json["mistake_rank"] = place - mistakes.begin() + 1;
    }
    text += Line(json);
  }
  if (review.end) text += Line(placed(*review.end));
  return text;
}

}  // namespace spar::cli
