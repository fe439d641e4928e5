#include "engine/gtp/analysis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "engine/gtp/commands.h"

namespace spar::engine::gtp {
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
std::string ValuesOf(const search::RootMove& move, Dialect dialect) {
  const float doubt = search::PuctOptions().caution /
                      std::sqrt(static_cast<float>(std::max(move.visits, 1)));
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

std::string InfoOf(const search::RootMove& move, int order,
                   const AnalysisRequest& request, const State& state) {
  std::string info = absl::StrCat(
      "info move ", state.FormatMove(move.move), " visits ", move.visits, " ",
      ValuesOf(move, request.dialect), " order ", order, " pv");
  for (const search::RootMove::Step& step : move.line)
    absl::StrAppend(&info, " ", state.FormatMove(step.move));
  if (!request.line_visits) return info;
  info += " pvVisits";
  for (const search::RootMove::Step& step : move.line)
    absl::StrAppend(&info, " ", step.visits);
  return info;
}

// KataGo's keys for outputs that Spar does not have.
constexpr auto kIgnoredKeys = std::to_array<std::string_view>(
    {"ownershipStdev", "movesOwnership", "movesOwnershipStdev", "pvEdgeVisits",
     "noResultValue"});

// Moves that one side may not make in the first plies of the search.
struct Ban {
  Turn side;
  std::vector<bool> moves;
  int plies;
};

// Reads "allow COLOUR VERTEX,VERTEX PLIES", or the same with "avoid".
absl::StatusOr<Ban> ParseBan(const go::Rules& rules,
                             std::span<const std::string> words) {
  if (words.size() < 4) return SyntaxError();
  const bool allow = words[0] == "allow";
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour, ParseColour(words[1]));
  SPAR_ASSIGN_OR_RETURN(const int plies, ParseCount(words[3]));
  Ban ban = {
      .side = colour == go::Colour::kBlack ? Turn::kFirst : Turn::kSecond,
      .moves = std::vector<bool>(rules.points() + 1, allow),
      .plies = plies};
  for (const std::string_view vertex :
       absl::StrSplit(words[2], ',', absl::SkipEmpty())) {
    if (absl::EqualsIgnoreCase(vertex, "resign")) continue;
    SPAR_ASSIGN_OR_RETURN(const Move move,
                          ParseVertex(rules, vertex, "syntax error"));
    ban.moves[move] = !allow;
  }
  return ban;
}

search::MoveFilter FilterOf(std::vector<Ban> bans) {
  if (bans.empty()) return nullptr;
  return [bans = std::move(bans)](Turn side, int ply, Move move) {
    return std::ranges::none_of(bans, [&](const Ban& ban) {
      return ban.side == side && ply < ban.plies && ban.moves[move];
    });
  };
}

absl::Status ReadKey(std::string_view key, std::string_view value,
                     AnalysisRequest& request) {
  if (key == "interval") {
    SPAR_ASSIGN_OR_RETURN(const float centiseconds, ParseNumber(value));
    if (centiseconds < 0) return SyntaxError();
    request.interval = absl::Milliseconds(10) * std::max(centiseconds, 1.0F);
  } else if (key == "minmoves") {
    SPAR_ASSIGN_OR_RETURN(request.least_moves, ParseCount(value));
  } else if (key == "maxmoves") {
    SPAR_ASSIGN_OR_RETURN(request.most_moves, ParseCount(value));
  } else {
    bool wanted = false;
    if (request.dialect != Dialect::kKataGo ||
        !absl::SimpleAtob(value, &wanted))
      return SyntaxError();
    if (key == "ownership") {
      request.ownership = wanted;
    } else if (key == "rootInfo") {
      request.root_info = wanted;
    } else if (key == "pvVisits") {
      request.line_visits = wanted;
    } else if (std::ranges::count(kIgnoredKeys, key) == 0) {
      return SyntaxError();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> FormatAnalysis(const AnalysisRequest& request,
                                           GoSearch& search) {
  const std::vector<search::RootMove> moves = search.searcher().Moves();
  std::vector<std::string> parts = {
      InfoOf(moves[0], 0, request, search.position())};
  for (int i = 1; i < std::ssize(moves) && i < request.most_moves; ++i) {
    if (moves[i].visits == 0 && i >= request.least_moves) break;
    parts.push_back(InfoOf(moves[i], i, request, search.position()));
  }
  if (request.root_info) {
    const search::Tree& tree = search.searcher().tree();
    const search::Node& root = tree.root();
    parts.push_back(absl::StrCat(
        "rootInfo visits ", root.visits, " ",
        KataValues(search::OutcomeFor(root.turn, root.outcome, tree.game()),
                   root.side() * root.utility)));
  }
  if (request.ownership) {
    SPAR_ASSIGN_OR_RETURN(const std::vector<float> owners, search.Ownership());
    parts.emplace_back("ownership");
    for (const float owner : owners)
      parts.push_back(absl::StrFormat("%.3f", owner));
  }
  return absl::StrJoin(parts, " ");
}

absl::StatusOr<AnalysisRequest> ParseAnalysisRequest(
    Dialect dialect, const GoGame& game, std::span<const std::string> words) {
  AnalysisRequest request = {.dialect = dialect, .colour = game.mover};
  if (!words.empty() && ParseColour(words[0]).ok()) {
    request.colour = *ParseColour(words[0]);
    words = words.subspan(1);
  }
  if (!words.empty() && ReadKey("interval", words[0], request).ok())
    words = words.subspan(1);

  std::vector<Ban> bans;
  while (!words.empty()) {
    if (words[0] == "allow" || words[0] == "avoid") {
      SPAR_ASSIGN_OR_RETURN(Ban ban, ParseBan(game.rules, words));
      bans.push_back(std::move(ban));
      words = words.subspan(4);
    } else {
      if (words.size() < 2) return SyntaxError();
      SPAR_RETURN_IF_ERROR(ReadKey(words[0], words[1], request));
      words = words.subspan(2);
    }
  }
  request.filter = FilterOf(std::move(bans));
  return request;
}

}  // namespace spar::engine::gtp
