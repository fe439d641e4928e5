#include "cli/reports/go_review_report.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/flags/record_argument.h"
#include "cli/reports/analysis_report.h"
#include "engine/analysis/review.h"

namespace spar::cli {
namespace {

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

}  // namespace

std::string FormatGoReview(const Record& record, const engine::Review& review) {
  std::string text = DescribeRecord(record) +
                     "\n  move  played   Black wins  lead     best moves\n";
  for (const engine::ReviewedMove& move : review.moves)
    text += FormatTurn(move);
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

}  // namespace spar::cli
