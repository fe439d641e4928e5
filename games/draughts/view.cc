#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/board_view.h"
#include "games/draughts/draughts.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/notation.h"
#include "games/draughts/position.h"

namespace spar::draughts {
namespace {

constexpr int kMostMenGiven = 3;

const Position& PositionOf(const State& state) {
  return static_cast<const Position&>(state);
}

Colour ColourOfSide(const Rules& rules, Turn side) {
  return side == Turn::kFirst ? rules.first : Other(rules.first);
}

// A capital for a king, and a dot for an empty square.
char LetterAt(const Board& board, Square square) {
  if (!Has(board.occupied(), square)) return '.';
  const std::string_view letters = Has(board.kings, square) ? "WB" : "wb";
  return letters[Has(board.pieces[kBlack], square) ? 1 : 0];
}

// A dark square with its number.
std::string DrawSquare(const Position& position, Square square,
                       const TerminalStyle& style) {
  const Board& board = position.board();
  const std::string number =
      absl::StrFormat("%-2d", position.rules().NumberOf(square));
  if (!style.colour) return LetterAt(board, square) + number + " ";
  const bool marked = style.last_move && (square == From(*style.last_move) ||
                                          square == To(*style.last_move));
  const Paint ground = marked ? Paint::kMarked : Paint::kDarkWood;
  const Paint ink =
      Has(board.pieces[kBlack], square) ? Paint::kBlack : Paint::kWhite;
  const std::string_view piece = Has(board.kings, square) ? "♛ " : "● ";
  return Painted(Has(board.occupied(), square) ? piece : "  ", ink, ground) +
         Painted(number, Paint::kGrain, ground);
}

std::vector<BoardStep> StepsAlong(const Rules& rules, const Route& route) {
  std::vector<BoardStep> steps;
  for (size_t i = 1; i < route.size(); ++i)
    steps.push_back({rules.NumberOf(route[i - 1]), rules.NumberOf(route[i])});
  return steps;
}

Squares Between(Square from, Square to) {
  const int rows = std::abs(RowOf(to) - RowOf(from));
  Squares squares = 0;
  for (int i = 1; i < rows; ++i)
    squares |= Only(from + (i * (to - from) / rows));
  return squares;
}

// Pieces that are `taken` stay on the board until the capture is over.
nlohmann::json Picture(const Rules& rules, const Board& board, Squares taken) {
  std::string pieces;
  std::vector<int> doomed;
  for (int number = 1; number <= rules.square_count(); ++number) {
    const Square square = rules.Numbered(number);
    pieces += LetterAt(board, square);
    if (Has(taken, square)) doomed.push_back(number);
  }
  return {{"kind", "draughts"},
          {"size", rules.size},
          {"pieces", pieces},
          {"taken", doomed}};
}

nlohmann::json PictureAfter(const Rules& rules, Board board,
                            std::span<const BoardStep> steps) {
  Squares taken = 0;
  for (const BoardStep step : steps) {
    const Square from = rules.Numbered(step.from);
    const Square to = rules.Numbered(step.to);
    const Squares ends = Only(from) | Only(to);
    taken |= Between(from, to) & board.enemy();
    if (Has(board.kings, from)) board.kings ^= ends;
    board.pieces[board.to_move] ^= ends;
  }
  return Picture(rules, board, taken);
}

// The legal moves that begin with some steps.
struct Continuations {
  std::optional<Move> made;  // By those steps alone.
  // The other moves, once for each route, with the steps that they still need.
  std::vector<std::pair<Move, std::vector<BoardStep>>> open;

  static Continuations Of(const Position& position,
                          std::span<const BoardStep> steps) {
    const Rules& rules = position.rules();
    Continuations found;
    MoveBuffer room;
    for (const Move move : position.LegalMoves(room)) {
      for (const Route& route : RoutesOf(rules, position.board(), move)) {
        const std::vector<BoardStep> whole = StepsAlong(rules, route);
        const auto [given, rest] = std::ranges::mismatch(steps, whole);
        if (given != steps.end()) continue;
        if (rest == whole.end()) {
          found.made = move;
        } else {
          found.open.emplace_back(move, std::vector(rest, whole.cend()));
        }
      }
    }
    return found;
  }
};

// The capture whose last square the last of `steps` goes straight to, or else
// why that step is refused.
absl::StatusOr<Move> CaptureByLastSquare(const Position& position,
                                         std::span<const BoardStep> steps) {
  const auto [from, to] = steps.back();
  std::set<Move> captures;
  std::set<int> landings;  // The piece's next, in captures that go further.
  for (const auto& [move, rest] :
       Continuations::Of(position, steps.first(steps.size() - 1)).open) {
    if (Captured(move) == 0 || (from != to && from != rest.front().from))
      continue;
    if (rest.back().to == to) captures.insert(move);
    if (from != to && steps.size() + rest.size() > 2)
      landings.insert(rest.front().to);
  }
  if (captures.size() == 1) return *captures.begin();
  if (!captures.empty()) {
    return BadInput("more than one capture ends on ", to,
                    "; pick the piece, and then each square where it lands");
  }
  const Rules& rules = position.rules();
  return BadInput(
      WhyIllegal(rules, position.board(), rules.Numbered(steps.front().from),
                 rules.Numbered(to)),
      landings.empty() ? "" : "; this piece lands next on ",
      absl::StrJoin(landings, " or "));
}

// Places are the squares' numbers.
class DraughtsView final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const State& state) const override {
    const Colour first = PositionOf(state).rules().first;
    return {std::string(NameOf(first)), std::string(NameOf(Other(first)))};
  }

  std::string DrawText(const State& state,
                       const TerminalStyle& style) const override {
    const Position& position = PositionOf(state);
    const int size = position.rules().size;
    const bool turned = ColourOfSide(position.rules(), style.person) == kBlack;
    const std::string light =
        style.colour ? Painted("    ", Paint::kGrain, Paint::kLightWood)
                     : "    ";
    std::string text;
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) {
        const Square square =
            turned ? SquareAt(size - 1 - y, size - 1 - x) : SquareAt(y, x);
        text += (x + y) % 2 == 0 ? light : DrawSquare(position, square, style);
      }
      absl::StripTrailingAsciiWhitespace(&text);
      text += '\n';
    }
    return text;
  }

  nlohmann::json Draw(const State& state) const override {
    return Picture(PositionOf(state).rules(), PositionOf(state).board(), 0);
  }

  std::vector<BoardStep> StepsOf(const State& state, Move move) const override {
    const Rules& rules = PositionOf(state).rules();
    return StepsAlong(rules,
                      RoutesOf(rules, PositionOf(state).board(), move)[0]);
  }

  absl::StatusOr<PartialMove> Enter(
      const State& state, std::span<const BoardStep> steps) const override {
    const Position& position = PositionOf(state);
    const Rules& rules = position.rules();
    for (const auto [from, to] : steps) {
      if (std::min(from, to) < 1 || std::max(from, to) > rules.square_count())
        return NoSuchSteps();
    }
    const auto [made, open] = Continuations::Of(position, steps);
    std::set<BoardStep> next;
    for (const auto& [move, rest] : open) next.insert(rest.front());
    if (made || !next.empty()) {
      return PartialMove{PictureAfter(rules, position.board(), steps),
                         {next.begin(), next.end()},
                         made};
    }
    SPAR_ASSIGN_OR_RETURN(const Move capture,
                          CaptureByLastSquare(position, steps));
    return Enter(state, StepsOf(state, capture));
  }

  std::string WhyOver(const State& end) const override {
    const Position& position = PositionOf(end);
    const Board& board = position.board();
    if (CanMove(position.rules(), board)) return position.clock().WhyDrawn();
    return absl::StrCat(NameOf(board.to_move), board.own() == 0
                                                   ? " has no piece left"
                                                   : " is blocked");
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
  GameStart WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn giver) const override {
    const Rules& rules = *RulesOf(*game);
    const Colour colour = ColourOfSide(rules, giver);
    Board board = rules.start();
    for (int i = 0; i < level; ++i) {
      board.pieces[colour] ^= Only(
          rules.Numbered(colour == kBlack ? 1 + i : rules.square_count() - i));
    }
    return {std::move(game), FormatFen(rules, board)};
  }
};

}  // namespace

std::string Position::Diagram() const {
  std::string text;
  for (int row = 0; row < rules_->size; ++row) {
    std::string pieces;
    std::string numbers;
    for (int column = 0; column < rules_->size; ++column) {
      if ((row + column) % 2 == 0) {
        pieces += "  ";
        numbers += "  ";
        continue;
      }
      const Square square = SquareAt(row, column);
      absl::StrAppendFormat(&pieces, " %c", LetterAt(board_, square));
      absl::StrAppendFormat(&numbers, "%2d", rules_->NumberOf(square));
    }
    absl::StrAppend(&text, pieces, "    ",
                    absl::StripTrailingAsciiWhitespace(numbers), "\n");
  }
  return absl::StrCat(text, NameOf(board_.to_move), " to move\n");
}

const BoardView& Position::view() const {
  static const DraughtsView kView;
  return kView;
}

}  // namespace spar::draughts
