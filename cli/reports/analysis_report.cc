#include "cli/reports/analysis_report.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/flags/record_argument.h"
#include "nlohmann/json.hpp"

namespace spar::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMovesInTable = 20;
constexpr int kLeastMoveWidth = 14;

// Without the digits that a float gains as a double, or the sign of a zero.
double Rounded(float value) { return (std::round(value * 1e6) / 1e6) + 0.0; }

// All but the value and whether it is exact.
void AddWorth(const engine::Worth& worth, Json& json) {
  if (worth.lead) {
    json["win_rate"] = Rounded(engine::WinRate(worth.value));
    json["score_lead"] = Rounded(*worth.lead);
  }
  if (worth.outcome) {
    for (const float chance : worth.outcome->chances)
      json["chances"].push_back(Rounded(chance));
  }
  if (worth.match_value) json["match_value"] = Rounded(*worth.match_value);
  if (worth.cubeful_value)
    json["cubeful_value"] = Rounded(*worth.cubeful_value);
  if (worth.error95) json["error95"] = Rounded(*worth.error95);
}

std::string CubeAction(const search::CubeEquities& cube) {
  // As the search does, it doubles where that costs nothing.
  const bool doubles = cube.doubled() > cube.no_double - 1e-5F;
  const char* no_double =
      cube.no_double > cube.double_pass ? "too good" : "no double";
  return absl::StrCat(
      doubles ? "double" : no_double,
      cube.double_take <= cube.double_pass ? ", take" : ", pass");
}

Json CubeJson(const search::CubeEquities& cube) {
  return {{"no_double", Rounded(cube.no_double)},
          {"double_take", Rounded(cube.double_take)},
          {"double_pass", Rounded(cube.double_pass)}};
}

Json ToJson(const engine::Analysis& analysis) {
  Json moves = Json::array();
  for (const engine::AnalysedMove& move : analysis.moves) {
    moves.push_back({{"move", move.name},
                     {"value", Rounded(move.value)},
                     {"exact", move.exact},
                     {"visits", move.visits},
                     {"prior", Rounded(move.prior)},
                     {"after", move.after}});
    AddWorth(move, moves.back());
    if (move.ply) moves.back()["ply"] = *move.ply;
  }
  Json json = {{"position", analysis.position},
               {"value", Rounded(analysis.value)},
               {"exact", analysis.exact},
               {"moves", moves}};
  AddWorth(analysis, json);
  if (analysis.full_position != analysis.position)
    json["full_position"] = analysis.full_position;
  if (analysis.rollout_games > 0) json["rollout"] = analysis.rollout_games;
  if (analysis.cube) {
    json["cube"] = CubeJson(*analysis.cube);
    json["cube"]["action"] = CubeAction(*analysis.cube);
    if (analysis.rollout_games > 0)
      json["cube"]["error95"] = CubeJson(analysis.cube_error95);
  }
  return json;
}

std::string FormatError(std::optional<float> error95) {
  return error95 ? absl::StrFormat(" ± %.3f", *error95) : "";
}

// Each chance includes the larger results, as players read them.
std::string FormatChances(const Outcome& outcome) {
  const auto side = [](float single, float gammon, float backgammon) {
    return absl::StrFormat("%.1f%% (gammons %.1f%%, backgammons %.1f%%)",
                           100 * (single + gammon + backgammon),
                           100 * (gammon + backgammon), 100 * backgammon);
  };
  const auto& chances = outcome.chances;
  return absl::StrCat("  wins ", side(chances[2], chances[1], chances[0]),
                      ", loses ", side(chances[3], chances[4], chances[5]),
                      "\n");
}

std::string FormatCube(const engine::Analysis& analysis) {
  std::string text = absl::StrFormat("  for the side on roll, at ply %d: %s\n",
                                     analysis.moves.front().ply.value(),
                                     CubeAction(analysis.cube.value()));
  const auto add = [&](std::string_view name,
                       float search::CubeEquities::* equity) {
    const float error = analysis.cube_error95.*equity;
    absl::StrAppendFormat(&text, "  %-14s %+.3f%s\n", name,
                          analysis.cube.value().*equity,
                          analysis.rollout_games > 0 ? FormatError(error) : "");
  };
  add("no double", &search::CubeEquities::no_double);
  add("double, take", &search::CubeEquities::double_take);
  add("double, pass", &search::CubeEquities::double_pass);
  return text;
}

// The name of the merit, where that is not the value.
std::string_view MeritName(const engine::Worth& worth) {
  if (worth.match_value) return "at this score";
  return worth.cubeful_value ? "with the cube" : "";
}

std::string Line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string FormatTable(std::span<const engine::AnalysedMove> moves) {
  int width = kLeastMoveWidth;
  for (const engine::AnalysedMove& move : moves)
    width = std::max(width, static_cast<int>(move.name.size()));
  const std::string_view merit = MeritName(moves.front());
  std::string text =
      absl::StrFormat("  %-*s  value   visits   prior%s%s%s\n", width, "move",
                      moves.front().lead ? "  win rate    lead" : "",
                      moves.front().ply ? "  ply" : "",
                      merit.empty() ? "" : absl::StrCat("  ", merit));
  for (const engine::AnalysedMove& move : moves) {
    absl::StrAppendFormat(&text, "  %-*s %+.3f %8d %6.1f%%", width, move.name,
                          move.value, move.visits, 100 * move.prior);
    if (move.lead) {
      absl::StrAppendFormat(&text, " %8.1f%% %+7.1f",
                            100 * engine::WinRate(move.value), *move.lead);
    }
    if (move.ply) absl::StrAppendFormat(&text, " %4d", *move.ply);
    if (!merit.empty()) absl::StrAppendFormat(&text, " %+14.3f", move.merit());
    text += FormatError(move.error95) + "\n";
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

// A line that counts one side's faults.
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

std::string FormatPlayed(const engine::ReviewedMove& move) {
  const engine::Fault* fault = move.fault();
  return absl::StrFormat(
      "%6d  %s %-6s", move.ply, move.mover == Turn::kFirst ? "B" : "W",
      absl::StrCat(move.played().name, fault != nullptr ? fault->mark : ""));
}

std::string FormatProspect(const engine::Prospect& prospect) {
  return absl::StrFormat("%10.1f%%  %-7s", 100 * prospect.win_rate,
                         engine::FormatLead(prospect.lead));
}

std::string FormatTurn(const engine::ReviewedMove& move) {
  return absl::StrCat(
      FormatPlayed(move),
      FormatProspect(engine::ProspectOf(move.played(), move.mover)), "  ",
      engine::FormatBestMoves(move.analysis, move.mover), "\n");
}

std::string FormatLastPosition(const engine::Analysis& end, Turn mover) {
  return absl::StrFormat("%6s  %-8s%s  %s\n", "end",
                         mover == Turn::kFirst ? "B" : "W",
                         FormatProspect(engine::ProspectOf(end, mover)),
                         engine::FormatBestMoves(end, mover));
}

std::string NameOrColour(const std::string& name, const char* colour) {
  return name.empty() ? colour : absl::StrCat(name, " (", colour, ")");
}

}  // namespace

std::string FormatAnalysis(const engine::Analysis& analysis) {
  std::string_view label = analysis.exact ? "exact value" : "value";
  if (analysis.finished) label = "finished:";
  std::string text = absl::StrFormat(
      "%s\n  %s %+.3f for the side to move",
      analysis.position.empty() ? "start" : analysis.full_position, label,
      analysis.value);
  if (analysis.lead) {
    absl::StrAppendFormat(&text, ": win rate %.1f%%, lead %+.1f",
                          100 * engine::WinRate(analysis.value),
                          *analysis.lead);
  }
  if (const std::string_view merit = MeritName(analysis); !merit.empty())
    absl::StrAppendFormat(&text, ", and %+.3f %s", analysis.merit(), merit);
  if (analysis.rollout_games > 0) {
    absl::StrAppend(&text, ", by ", analysis.rollout_games, " games",
                    FormatError(analysis.error95));
  }
  text += '\n';
  if (analysis.outcome) text += FormatChances(*analysis.outcome);
  if (analysis.cube) return text + FormatCube(analysis);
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
  int ply = 1;  // Rolls do not count, and nor do cube decisions.
  const auto placed = [&](const engine::Analysis& analysis) {
    Json json = {{"number", record.number}, {"ply", ply}};
    if (!analysis.cube) ++ply;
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
    if (move.luck) json["luck"] = Rounded(*move.luck);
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

std::string FormatScoredReview(const Record& record,
                               const engine::Review& review) {
  std::string text = DescribeRecord(record) +
                     "\n  move  played   Black wins  lead     best moves\n";
  for (const engine::ReviewedMove& move : review.moves)
    text += FormatTurn(move);
  if (review.end)
    text += FormatLastPosition(*review.end, record.Final()->viewer());
  if (review.moves.empty()) return text + "\n";

  const std::vector<const engine::ReviewedMove*> mistakes =
      engine::LargestMistakes(review);
  if (!mistakes.empty()) text += "  largest mistakes\n";
  for (const engine::ReviewedMove* move : mistakes)
    absl::StrAppend(&text, FormatPlayed(*move), " ",
                    engine::DescribeMistake(*move), "\n");
  return absl::StrCat(text,
                      FormatFaults(review, Turn::kFirst,
                                   NameOrColour(record.first_player, "Black")),
                      FormatFaults(review, Turn::kSecond,
                                   NameOrColour(record.second_player, "White")),
                      "\n");
}

absl::StatusOr<AnnotatedFile> AnnotatedFile::Open(
    const std::string& path, const std::vector<Path>& inputs) {
  AnnotatedFile file;
  file.path_ = path;
  if (path.empty()) return file;
  // Standard output has the report, so "-" is a file like any other.
  SPAR_RETURN_IF_ERROR(
      CheckOutputFile(path == "-" ? "./-" : path, FileKind::kGames, inputs));
  file.stream_.open(path, std::ios::app);
  if (const absl::Status status = file.Check(); !status.ok())
    return BadInput(status.message());
  return file;
}

absl::Status AnnotatedFile::Write(const Record& record,
                                  const engine::Review& review) {
  if (path_.empty()) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(
      const std::string text,
      FormatAnnotated(record, engine::Annotate(record, review)));
  if (!std::exchange(written_, true)) stream_ = std::ofstream(path_);
  stream_ << text;
  return Check();
}

absl::Status AnnotatedFile::Check() {
  if (stream_.flush()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("cannot write records to ", path_, ": ",
                   std::generic_category().message(errno)));
}

}  // namespace spar::cli
