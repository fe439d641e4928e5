#include "games/draughts/notation.h"

#include <algorithm>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/draughts/moves.h"
#include "games/excerpt.h"

namespace spar::draughts {
namespace {

// The first route of a legal move that `accept` takes, or else an empty one. A
// king that flies straight on lands first on the square behind its victim.
Route FindRoute(const Rules& rules, const Board& board, Move move,
                absl::FunctionRef<bool(const Route&)> accept) {
  Route route = {From(move)};
  if (Captured(move) == 0) route.push_back(To(move));
  const bool flies = rules.flying && Has(board.kings, From(move));
  const Squares empty = (rules.squares & ~board.occupied()) | Only(From(move));
  const auto extend = [&](const auto& self, Squares left) -> bool {
    if (left == 0) return route.back() == To(move) && accept(route);
    for (const int step : kSteps) {
      Squares victim = Shift(Only(route.back()), step);
      while (flies && (victim & empty) != 0) victim = Shift(victim, step);
      if ((victim & left) == 0) continue;
      for (Squares landing = Shift(victim, step); (landing & empty) != 0;
           landing = flies ? Shift(landing, step) : 0) {
        route.push_back(First(landing));
        if (self(self, left & ~victim)) return true;
        route.pop_back();
      }
    }
    return false;
  };
  return extend(extend, Captured(move)) ? route : Route();
}

bool PassesThrough(const Route& route, const Route& written) {
  size_t matched = 1;
  for (size_t i = 1; i + 1 < route.size(); ++i) {
    if (matched + 1 < written.size() && route[i] == written[matched]) ++matched;
  }
  return matched + 1 == written.size();
}

absl::StatusOr<Route> ParseRoute(const Rules& rules, std::string_view text) {
  Route route;
  std::string_view rest = text;
  do {
    if (!route.empty() && std::string_view("-xX:").find(rest[0]) != rest.npos)
      rest = absl::StripLeadingAsciiWhitespace(rest.substr(1));
    const size_t letters = !rest.empty() && absl::ascii_isalpha(rest[0]);
    const size_t end =
        std::min(rest.find_first_not_of("0123456789", letters), rest.size());
    if (end == letters) break;
    SPAR_ASSIGN_OR_RETURN(route.emplace_back(),
                          ParseSquare(rules, rest.substr(0, end)));
    rest = absl::StripLeadingAsciiWhitespace(rest.substr(end));
    if (rest.empty() && route.size() >= 2) return route;
  } while (!rest.empty());
  return BadInput("'", Excerpt(text),
                  "' is not a move; write one like 11-15 or 15x24");
}

std::string ListOf(const Rules& rules, const Board& board,
                   std::span<const Move> moves) {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const Move move : moves.first(std::min(moves.size(), kMostNamed)))
    names.push_back(FormatMove(rules, board, move));
  std::ranges::sort(names);
  if (moves.size() > kMostNamed)
    names.push_back(absl::StrCat(moves.size() - kMostNamed, " more"));
  return absl::StrJoin(names, " or ");
}

}  // namespace

absl::StatusOr<Square> ParseSquare(const Rules& rules, std::string_view text) {
  const bool algebraic = !text.empty() && absl::ascii_isalpha(text[0]);
  const std::string_view digits = text.substr(algebraic ? 1 : 0);
  int number = 0;
  if (!std::ranges::all_of(digits, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(digits, &number)) {
    return BadInput("'", Excerpt(text), "' is not a square");
  }
  if (!algebraic) {
    if (number >= 1 && number <= rules.square_count())
      return rules.Numbered(number);
    return BadInput("there is no square ", Excerpt(text), ": ", rules.name,
                    " has 1 to ", rules.square_count());
  }
  const int row = rules.size - number;
  const int column = absl::ascii_tolower(text[0]) - 'a';
  if (row < 0 || row >= rules.size || column >= rules.size)
    return BadInput(Excerpt(text), " is off the board");
  if ((row + column) % 2 == 0)
    return BadInput(Excerpt(text), " is a light square");
  return SquareAt(row, column);
}

std::vector<Route> RoutesOf(const Rules& rules, const Board& board, Move move) {
  std::vector<Route> routes;
  FindRoute(rules, board, move, [&](const Route& route) {
    routes.push_back(route);
    return false;
  });
  return routes;
}

std::string FormatMove(const Rules& rules, const Board& board, Move move) {
  Route route = {From(move), To(move)};
  MoveBuffer room;
  if (Captured(move) != 0 &&
      std::ranges::any_of(ListMoves(rules, board, room), [&](Move other) {
        return other != move && From(other) == From(move) &&
               To(other) == To(move);
      })) {
    route = FindRoute(rules, board, move, [](const Route&) { return true; });
  }
  return absl::StrJoin(route, Captured(move) != 0 ? "x" : "-",
                       [&](std::string* out, Square square) {
                         absl::StrAppend(out, rules.NumberOf(square));
                       });
}

std::string WhyIllegal(const Rules& rules, const Board& board, Square from,
                       Square to) {
  const std::string_view side = NameOf(board.to_move);
  if (!Has(board.own(), from))
    return absl::StrCat(side, " has no piece on ", rules.NumberOf(from));
  MoveBuffer room;
  const std::span<const Move> legal = ListMoves(rules, board, room);
  if (const int victims = legal.empty() ? 0 : Count(Captured(legal.front()));
      victims > 0) {
    return absl::StrCat(side, " must capture with ",
                        ListOf(rules, board, legal),
                        rules.flying && victims > 1
                            ? absl::StrCat(", as the longest capture takes ",
                                           victims, " pieces")
                            : "");
  }
  const std::string piece =
      absl::StrCat(Has(board.kings, from) ? "the king on " : "the man on ",
                   rules.NumberOf(from));
  if (from == to && std::ranges::count(legal, from, From) == 0)
    return piece + " is blocked";
  if (Has(board.occupied(), to))
    return absl::StrCat(rules.NumberOf(to), " is occupied");
  return absl::StrCat(piece, " cannot go that way to ", rules.NumberOf(to));
}

absl::StatusOr<Move> ParseMove(const Rules& rules, const Board& board,
                               std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  SPAR_ASSIGN_OR_RETURN(const Route written, ParseRoute(rules, text));
  MoveBuffer room;
  const std::span<const Move> legal = ListMoves(rules, board, room);
  std::vector<Move> fitting;
  for (const Move move : legal) {
    if (From(move) != written.front() || To(move) != written.back()) continue;
    const auto has_route = [&](auto test) {
      return !FindRoute(rules, board, move, test).empty();
    };
    // A whole route means that move, even if a longer one passes through it.
    if (has_route([&](const Route& route) { return route == written; }))
      return move;
    if (has_route([&](const Route& r) { return PassesThrough(r, written); }))
      fitting.push_back(move);
  }
  if (fitting.size() == 1) return fitting.front();
  if (fitting.empty()) {
    return BadInput(Excerpt(text), " is illegal: ",
                    WhyIllegal(rules, board, written.front(), written.back()));
  }
  return BadInput(Excerpt(text), " could be ", ListOf(rules, board, fitting),
                  "; write the squares in between");
}

}  // namespace spar::draughts
