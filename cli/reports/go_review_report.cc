#include "cli/reports/go_review_report.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/flags/record_argument.h"
#include "cli/reports/analysis_report.h"
#include "engine/gtp/go_commentary.h"

namespace spar {
namespace {

std::string FormatPlayed(const ReviewedMove& move) {
  const Fault* fault = move.fault();
  return absl::StrFormat(
      "%6d  %s %-6s", move.ply, move.mover == Turn::kFirst ? "B" : "W",
      absl::StrCat(move.played().name, fault != nullptr ? fault->mark : ""));
}

std::string FormatProspect(const Prospect& prospect) {
  return absl::StrFormat("%10.1f%%  %-7s", 100 * prospect.win_rate,
                         FormatLead(prospect.lead));
}

std::string FormatTurn(const ReviewedMove& move) {
  return absl::StrCat(FormatPlayed(move),
                      FormatProspect(ProspectOf(move.played(), move.mover)),
                      "  ", FormatBestMoves(move.analysis, move.mover), "\n");
}

std::string FormatLastPosition(const Analysis& end, Turn mover) {
  return absl::StrFormat(
      "%6s  %-8s%s  %s\n", "end", mover == Turn::kFirst ? "B" : "W",
      FormatProspect(ProspectOf({.value = end.value, .lead = end.lead}, mover)),
      FormatBestMoves(end, mover));
}

std::string NameOrColour(const std::string& name, const char* colour) {
  return name.empty() ? colour : absl::StrCat(name, " (", colour, ")");
}

}  // namespace

std::string FormatGoReview(const Record& record, const Review& review) {
  std::string text = DescribeRecord(record) +
                     "\n  move  played   Black wins  lead     best moves\n";
  for (const ReviewedMove& move : review.moves) text += FormatTurn(move);
  text += FormatLastPosition(*review.end, record.Final()->viewer());
  if (review.moves.empty()) return text + "\n";

  const std::vector<const ReviewedMove*> mistakes = LargestMistakes(review);
  if (!mistakes.empty()) text += "  largest mistakes\n";
  for (const ReviewedMove* move : mistakes)
    absl::StrAppend(&text, FormatPlayed(*move), " ", DescribeMistake(*move),
                    "\n");
  return absl::StrCat(text,
                      FormatFaults(review, Turn::kFirst,
                                   NameOrColour(record.first_player, "Black")),
                      FormatFaults(review, Turn::kSecond,
                                   NameOrColour(record.second_player, "White")),
                      "\n");
}

}  // namespace spar
