#include "engine/gtp/go_commentary.h"

#include <cmath>
#include <ranges>

#include "absl/strings/str_format.h"

namespace spar::engine {

Prospect ProspectOf(const RankedMove& move, Turn mover) {
  const float sign = mover == Turn::kFirst ? 1 : -1;
  return {WinRate(sign * move.value), sign * move.lead.value_or(0)};
}

std::string FormatLead(float black_lead) {
  return absl::StrFormat("%s+%.1f", black_lead >= 0 ? "B" : "W",
                         std::abs(black_lead));
}

std::string DescribeMistake(const ReviewedMove& move) {
  const Fault* fault = move.fault();
  return absl::StrFormat("%s: gives away %.1f%% and %.1f points against %s",
                         fault != nullptr ? fault->name : "slack",
                         100 * move.loss() / 2, move.points_lost(),
                         move.best().name);
}

std::string CommentOnGoMove(const ReviewedMove& move) {
  const Prospect prospect = ProspectOf(move.played(), move.mover);
  return absl::StrFormat("Spar: Black wins %.1f%%, %s\n%sbest: %s",
                         100 * prospect.win_rate, FormatLead(prospect.lead),
                         move.IsMistake() ? DescribeMistake(move) + "\n" : "",
                         FormatBestMoves(move.analysis, move.mover));
}

std::string FormatBestMoves(const Analysis& analysis, Turn mover) {
  std::string text;
  for (const AnalysedMove& move : analysis.moves | std::views::take(3)) {
    const Prospect prospect = ProspectOf(move, mover);
    absl::StrAppendFormat(&text, "%s%s %.0f%% %s", text.empty() ? "" : ", ",
                          move.name, 100 * prospect.win_rate,
                          FormatLead(prospect.lead));
  }
  return text;
}

}  // namespace spar::engine
