#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/board_view.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/rules.h"

namespace spar::go {
namespace {

constexpr float kHandicapKomi = 0.5F;

const Position& PositionOf(const State& state) {
  return static_cast<const Position&>(state);
}

// One point, and the space on its left, which brackets the last move.
std::string DrawPoint(const Position& position, Move point,
                      const TerminalStyle& style) {
  const std::optional<Colour> stone = position.StoneAt(point);
  const bool black = stone == Colour::kBlack;
  if (style.colour) {
    const Paint ground =
        style.last_move == point ? Paint::kMarked : Paint::kDarkWood;
    if (!stone) return Painted("· ", Paint::kGrain, ground);
    return Painted("● ", black ? Paint::kBlack : Paint::kWhite, ground);
  }
  const int size = position.rules().size;
  std::string text = " .";
  if (style.last_move == point) text[0] = '(';
  if (point % size > 0 && style.last_move == point - 1) text[0] = ')';
  if (stone) text[1] = black ? 'X' : 'O';
  return text;
}

std::string ColumnLetters(const Rules& rules) {
  std::string letters = "  ";
  for (int column = 0; column < rules.size; ++column)
    absl::StrAppend(&letters, " ", FormatVertex(rules, column).substr(0, 1));
  return letters;
}

std::string DrawStones(const Position& position, const TerminalStyle& style) {
  const Rules& rules = position.rules();
  const std::string letters = ColumnLetters(rules);
  std::string text = letters + "\n";
  for (int row = 0; row < rules.size; ++row) {
    absl::StrAppendFormat(&text, "%2d%s", rules.size - row,
                          style.colour ? " " : "");
    const Move first = static_cast<Move>(row) * rules.size;
    for (Move point = first; point < first + rules.size; ++point)
      text += DrawPoint(position, point, style);
    const bool closes =
        !style.colour && style.last_move == first + rules.size - 1;
    absl::StrAppend(&text, closes ? ")" : " ", rules.size - row, "\n");
  }
  return absl::StrCat(text, letters, "\n");
}

// Places are points, by rows from the top left.
class GoView final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const State& /*state*/) const override {
    return {"Black", "White"};
  }

  std::string DrawText(const State& state,
                       const TerminalStyle& style) const override {
    const Position& position = PositionOf(state);
    return absl::StrCat(DrawStones(position, style), "Black",
                        style.colour ? "" : " (X)", " has taken ",
                        position.Prisoners(Colour::kBlack), " and White ",
                        position.Prisoners(Colour::kWhite), "; komi is ",
                        position.rules().komi, "\n");
  }

  absl::StatusOr<std::string> DrawOwners(
      const State& state, std::span<const float> owners) const override {
    // Each for a fifth of the range.
    constexpr std::string_view kMarks = "Ww.bB";
    const Rules& rules = PositionOf(state).rules();
    std::string text = ColumnLetters(rules) + "\n";
    for (int row = 0; row < rules.size; ++row) {
      absl::StrAppendFormat(&text, "%2d", rules.size - row);
      for (int column = 0; column < rules.size; ++column) {
        const int fifth = 2.5F * (owners[row * rules.size + column] + 1);
        absl::StrAppendFormat(&text, " %c", kMarks[std::clamp(fifth, 0, 4)]);
      }
      text += '\n';
    }
    return text +
           "B and W are likely to be Black's and White's; b and w lean so\n";
  }

  nlohmann::json Draw(const State& state) const override {
    const Position& position = PositionOf(state);
    std::string stones(position.rules().points(), '.');
    for (size_t point = 0; point < stones.size(); ++point) {
      if (const auto colour = position.StoneAt(point))
        stones[point] = colour == Colour::kBlack ? 'b' : 'w';
    }
    return {{"kind", "go"},
            {"size", position.rules().size},
            {"komi", position.rules().komi},
            {"stones", stones},
            {"prisoners",
             {position.Prisoners(Colour::kBlack),
              position.Prisoners(Colour::kWhite)}}};
  }

  std::vector<BoardStep> StepsOf(const State& state, Move move) const override {
    if (move == PositionOf(state).rules().pass()) return {};
    return {{static_cast<int>(move), static_cast<int>(move)}};
  }

  absl::StatusOr<PartialMove> Enter(
      const State& state, std::span<const BoardStep> steps) const override {
    const int points = PositionOf(state).rules().points();
    PartialMove entry = {.board = Draw(state)};
    for (int point = 0; point < points; ++point) {
      if (state.IsLegal(point)) entry.next.push_back({point, point});
    }
    if (steps.empty()) return entry;
    const auto [from, to] = steps[0];
    if (steps.size() > 1 || from != to || to >= points) return NoSuchSteps();
    entry.next.clear();
    SPAR_ASSIGN_OR_RETURN(entry.move, state.ParseMove(state.FormatMove(to)));
    return entry;
  }

  std::vector<std::string> Handicaps(const Game& game) const override {
    const int most = MaxHandicap(RulesOf(game)->size, Placement::kFixed);
    std::vector<std::string> levels = {"No komi"};
    for (int stones = 2; stones <= most; ++stones)
      levels.push_back(absl::StrCat(stones, " black stones"));
    return levels;
  }

  GameStart WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn /*giver*/) const override {
    Rules rules = *RulesOf(*game);
    rules.komi = kHandicapKomi;
    rules.handicap = level > 1 ? level : 0;
    rules.placement = Placement::kFixed;
    return {MakeGo(rules)};
  }

  std::string Margin(const State& /*end*/, float lead) const override {
    return " by " + Counted(lead, "point", "points");
  }

  std::string WhyOver(const State& end) const override {
    if (end.stopped()) return "Both sides have passed";
    return absl::StrCat("No game may have more than ",
                        PositionOf(end).rules().max_length(), " moves");
  }
};

}  // namespace

std::string Position::Diagram() const { return DrawStones(*this, {}); }

const BoardView& Position::view() const {
  static const GoView kView;
  return kView;
}

}  // namespace spar::go
