#include "engine/gtp/analysis.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "search/root_moves.h"

namespace spar::gtp {
namespace {

// GUIs tell the dialects apart by the decimal point, so KataGo's numbers always
// have one.
std::string KataValues(const Outcome& outcome, float utility) {
  return absl::StrFormat(
      "utility %.6f winrate %.6f scoreMean %.3f scoreLead %.3f "
      "scoreSelfplay %.3f",
      utility, outcome.chances[0], outcome.score, outcome.score, outcome.score);
}

// The lower bounds are those by which the search chooses its move.
std::string ValuesOf(const RootMove& move, Dialect dialect, float caution) {
  const float doubt =
      caution / std::sqrt(static_cast<float>(std::max(move.visits, 1)));
  const float chance = move.outcome.chances[0];
  const float least_chance = std::max(chance - (doubt / 2), 0.0F);
  if (dialect == Dialect::kKataGo) {
    return absl::StrFormat("%s prior %.6f lcb %.6f utilityLcb %.6f",
                           KataValues(move.outcome, move.utility), move.prior,
                           least_chance, move.utility - doubt);
  }
  const auto scaled = [](float share) { return std::lround(10'000 * share); };
  return absl::StrCat("winrate ", scaled(chance), " prior ", scaled(move.prior),
                      " lcb ", scaled(least_chance));
}

std::string InfoOf(const RootMove& move, int order,
                   const AnalysisRequest& request, const PuctSearch& search) {
  const State& state = search.state();
  std::string info = absl::StrCat(
      "info move ", state.FormatMove(move.move), " visits ", move.visits, " ",
      ValuesOf(move, request.dialect, search.options().caution), " order ",
      order, " pv");
  for (const RootMove::Step& step : move.line)
    absl::StrAppend(&info, " ", state.FormatMove(step.move));
  if (!request.line_visits) return info;
  info += " pvVisits";
  for (const RootMove::Step& step : move.line)
    absl::StrAppend(&info, " ", step.visits);
  return info;
}

}  // namespace

absl::StatusOr<std::string> FormatAnalysis(const AnalysisRequest& request,
                                           GoSearch& search) {
  const std::vector<RootMove> moves = RootMovesOf(search.puct());
  std::vector<std::string> parts = {
      InfoOf(moves[0], 0, request, search.puct())};
  for (int i = 1; i < std::ssize(moves) && i < request.most_moves; ++i) {
    if (moves[i].visits == 0 && i >= request.least_moves) break;
    parts.push_back(InfoOf(moves[i], i, request, search.puct()));
  }
  if (request.root_info) {
    const Tree& tree = search.puct().tree();
    const Node& root = tree.root();
    parts.push_back(absl::StrCat(
        "rootInfo visits ", root.visits, " ",
        KataValues(MoversOutcome(tree, root), root.side() * root.utility)));
  }
  if (request.ownership) {
    SPAR_ASSIGN_OR_RETURN(const std::vector<float> owners, search.Ownership());
    parts.emplace_back("ownership");
    for (const float owner : owners)
      parts.push_back(absl::StrFormat("%.3f", owner));
  }
  return absl::StrJoin(parts, " ");
}

}  // namespace spar::gtp
