#include <algorithm>
#include <set>
#include <utility>

#include "games/draughts/draughts.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/notation.h"
#include "games/draughts/position.h"
#include "web/boards/board_view.h"

namespace spar::web {
namespace draughts_view {
namespace {

using draughts::Board;
using draughts::Position;
using draughts::Route;
using draughts::Rules;
using draughts::Square;
using draughts::Squares;

constexpr int kMostMenGiven = 3;

const Position& PositionOf(const State& state) {
  return static_cast<const Position&>(state);
}

std::vector<Step> StepsAlong(const Rules& rules, const Route& route) {
  std::vector<Step> steps;
  for (size_t i = 1; i < route.size(); ++i)
    steps.push_back({rules.NumberOf(route[i - 1]), rules.NumberOf(route[i])});
  return steps;
}

Squares Between(Square from, Square to) {
  const int rows = std::abs(draughts::RowOf(to) - draughts::RowOf(from));
  Squares squares = 0;
  for (int i = 1; i < rows; ++i)
    squares |= draughts::Only(from + (i * (to - from) / rows));
  return squares;
}

// Pieces that are `taken` stay on the board until the capture is over.
Json Picture(const Rules& rules, const Board& board, Squares taken) {
  std::string pieces;
  std::vector<int> doomed;
  for (int number = 1; number <= rules.square_count(); ++number) {
    const Square square = rules.Numbered(number);
    const std::string_view kinds =
        draughts::Has(board.kings, square) ? "WB" : "wb";
    const bool black = draughts::Has(board.pieces[draughts::kBlack], square);
    pieces += draughts::Has(board.occupied(), square) ? kinds[black] : '.';
    if (draughts::Has(taken, square)) doomed.push_back(number);
  }
  return {{"kind", "draughts"},
          {"size", rules.size},
          {"pieces", pieces},
          {"taken", doomed}};
}

Json PictureAfter(const Rules& rules, Board board,
                  std::span<const Step> steps) {
  Squares taken = 0;
  for (const Step step : steps) {
    const Square from = rules.Numbered(step.from);
    const Square to = rules.Numbered(step.to);
    const Squares ends = draughts::Only(from) | draughts::Only(to);
    taken |= Between(from, to) & board.enemy();
    if (draughts::Has(board.kings, from)) board.kings ^= ends;
    board.pieces[board.to_move] ^= ends;
  }
  return Picture(rules, board, taken);
}

// Places are the squares' numbers.
class View final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const Game& game) const override {
    const draughts::Colour first = draughts::RulesOf(game)->first;
    return {std::string(draughts::NameOf(first)),
            std::string(draughts::NameOf(draughts::Other(first)))};
  }
  std::string_view extension() const override { return "pdn"; }

  Json Draw(const State& state) const override {
    return Picture(PositionOf(state).rules(), PositionOf(state).board(), 0);
  }

  std::vector<Step> StepsOf(const State& state, Move move) const override {
    const Rules& rules = PositionOf(state).rules();
    return StepsAlong(
        rules, draughts::RoutesOf(rules, PositionOf(state).board(), move)[0]);
  }

  absl::StatusOr<Entry> Enter(const State& state,
                              std::span<const Step> steps) const override {
    const Rules& rules = PositionOf(state).rules();
    const Board& board = PositionOf(state).board();
    std::set<Step> next;
    std::optional<Move> made;
    draughts::MoveBuffer room;
    for (const Move move : state.LegalMoves(room)) {
      for (const Route& route : draughts::RoutesOf(rules, board, move)) {
        const std::vector<Step> whole = StepsAlong(rules, route);
        const auto [given, rest] = std::ranges::mismatch(steps, whole);
        if (given != steps.end()) continue;
        if (rest == whole.end()) {
          made = move;
        } else {
          next.insert(*rest);
        }
      }
    }
    if (next.empty() && !made) return NoSuchSteps();
    return Entry{
        PictureAfter(rules, board, steps), {next.begin(), next.end()}, made};
  }

  // A game from a set position has its odds already.
  std::vector<std::string> Handicaps(const Game& game) const override {
    std::vector<std::string> levels;
    if (game.name() != game.family()) return levels;
    for (int men = 1; men <= kMostMenGiven; ++men)
      levels.push_back("Spar lacks " + Counted(men, "man", "men"));
    return levels;
  }

  // The men come off the giver's back row.
  Beginning WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn giver) const override {
    const Rules& rules = *draughts::RulesOf(*game);
    const draughts::Colour colour =
        giver == Turn::kFirst ? rules.first : draughts::Other(rules.first);
    Board board = rules.start();
    for (int i = 0; i < level; ++i) {
      board.pieces[colour] ^= draughts::Only(rules.Numbered(
          colour == draughts::kBlack ? 1 + i : rules.square_count() - i));
    }
    return {std::move(game), draughts::FormatFen(rules, board)};
  }
};

}  // namespace
}  // namespace draughts_view

const BoardView& DraughtsView() {
  static const draughts_view::View kView;
  return kView;
}

}  // namespace spar::web
