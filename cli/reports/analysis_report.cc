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
                     {"exact", move.exact},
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
               {"exact", analysis.exact},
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
                         FormatProspect(engine::ProspectOf(
                             {.value = end.value, .lead = end.lead}, mover)),
                         engine::FormatBestMoves(end, mover));
}

std::string NameOrColour(const std::string& name, const char* colour) {
  return name.empty() ? colour : absl::StrCat(name, " (", colour, ")");
}

// Never the same for both sides.
std::string NameOf(const Record& record, Turn side) {
  const bool first = side == Turn::kFirst;
  const std::string& name = first ? record.first_player : record.second_player;
  if (name.empty()) return first ? "first player" : "second player";
  if (record.first_player != record.second_player) return name;
  return name + (first ? " (first)" : " (second)");
}

}  // namespace

std::string FormatAnalysis(const engine::Analysis& analysis) {
  std::string_view label = analysis.exact ? "exact value" : "value";
  if (analysis.finished) label = "finished:";
  std::string text =
      absl::StrFormat("%s\n  %s %+.3f for the side to move",
                      analysis.position.empty() ? "start" : analysis.position,
                      label, analysis.value);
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
  int ply = 0;  // Rolls do not count.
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

void ErrorRates::Add(const Record& record, const engine::Review& review) {
  if (record.tally) doubles_ += record.tally->doubles;
  for (const Turn side : {Turn::kFirst, Turn::kSecond}) {
    Account& account = AccountOf(NameOf(record, side));
    for (const engine::ReviewedMove& move : review.moves) {
      if (move.mover != side || move.analysis.moves.size() == 1) continue;
      ++account.decisions;
      account.loss += move.loss();
      if (const engine::Fault* fault = move.fault())
        ++account.faults[fault - move.faults.data()];
    }
  }
}

ErrorRates::Account& ErrorRates::AccountOf(const std::string& player) {
  const auto known = std::ranges::find(accounts_, player, &Account::player);
  if (known != accounts_.end()) return *known;
  return accounts_.emplace_back(Account{.player = player});
}

std::string ErrorRates::Format() const {
  if (accounts_.empty()) return "";
  std::string text = "error rates, in millipoints for each unforced decision\n";
  for (const auto& [player, decisions, loss, faults] : accounts_) {
    absl::StrAppendFormat(&text, "  %s: %.1f over %d", player,
                          1000 * loss / std::max(decisions, 1), decisions);
    for (size_t i = 0; i < faults.size(); ++i) {
      absl::StrAppend(&text, i == 0 ? "; " : ", ",
                      engine::kEquityFaults[i].name, " ", faults[i]);
    }
    text += '\n';
  }
  return absl::StrCat(text, "cube decisions are not judged (", doubles_,
                      doubles_ == 1 ? " double" : " doubles",
                      " in these games)\n");
}

std::string FormatMistakes(const Record& record, const engine::Review& review) {
  std::string text = DescribeRecord(record) + "\n";
  int number = 0;
  for (const engine::ReviewedMove& move : review.moves) {
    ++number;
    const engine::Fault* fault = move.fault();
    if (fault == nullptr) continue;
    absl::StrAppendFormat(
        &text, "%5d  %s  %s: %s%s  %s, %.3f worse than %s\n", number,
        move.analysis.position, NameOf(record, move.mover), move.played().name,
        fault->mark, fault->name, move.loss(), move.best().name);
  }
  return text + "\n";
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
