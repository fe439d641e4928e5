#include "games/plugin/grid_view.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/check/promises.h"
#include "games/formats/text.h"

namespace spar::plugin {
namespace {

int PointsOf(const spar_game& rules) { return rules.rows * rules.columns; }

struct Seen {
  explicit Seen(const PluginState& state)
      : points(EncodingOf(state.rules()).points()),
        globals(EncodingOf(state.rules()).globals) {
    state.Encode(points, globals);
  }

  std::vector<PointBits> points;
  std::vector<float> globals;
};

// By default plane 0 has the viewer's pieces, and plane 1 the opponent's.
std::string PiecesOf(const PluginState& state) {
  const spar_game& rules = state.rules();
  std::string pieces(PointsOf(rules), '.');
  if (rules.piece != nullptr) {
    for (int point = 0; point < PointsOf(rules); ++point) {
      const char piece = rules.piece(state.position(), point);
      pieces[point] = absl::ascii_isgraph(piece) ? piece : '.';
    }
    return pieces;
  }
  const std::string_view by_plane =
      state.viewer() == Turn::kFirst ? "Xo" : "oX";
  const Seen seen(state);
  for (int plane = std::min(rules.planes, 2) - 1; plane >= 0; --plane) {
    for (int point = 0; point < PointsOf(rules); ++point) {
      if ((seen.points[point] >> plane & 1) != 0)
        pieces[point] = by_plane[plane];
    }
  }
  return pieces;
}

std::string CaptionOf(const PluginState& state) {
  const spar_game& rules = state.rules();
  std::string caption;
  if (rules.caption != nullptr) {
    rules.caption(state.position(), Into(caption));
  } else if (PointsOf(rules) == 0) {
    caption = "Inputs: " + absl::StrJoin(Seen(state).globals, " ");
  }
  if (!state.roll().empty())
    absl::StrAppend(&caption, caption.empty() ? "" : "\n", "Rolled ",
                    state.roll());
  return ToUtf8(caption, "UTF-8");
}

// By default a policy of one move at each point puts a piece there, and one of
// a move for each pair of points goes from the first to the second.
std::optional<BoardStep> StepOf(const PluginState& state, Move move) {
  const spar_game& rules = state.rules();
  const int points = PointsOf(rules);
  BoardStep step = {-1, -1};
  if (rules.step != nullptr) {
    rules.step(state.position(), move, &step.from, &step.to);
    if (std::max(step.from, step.to) >= points)
      throw BrokenPromise("the step of " + state.FormatMove(move) +
                          " leaves the board");
  } else if (const int index = state.OwnPolicyIndex(move);
             index < points * rules.point_moves) {
    if (rules.point_moves == 1) step = {index, index};
    if (rules.point_moves == points) step = {index / points, index % points};
  }
  if (std::min(step.from, step.to) < 0) return std::nullopt;
  return step;
}

// Moves that share a step get buttons instead.
std::map<BoardStep, Move> MovesBySteps(const PluginState& state) {
  if (state.turn() == Turn::kChance) return {};
  std::map<BoardStep, Move> moves;
  std::vector<BoardStep> shared;
  for (const Move move : state.Listed()) {
    const std::optional<BoardStep> step = StepOf(state, move);
    if (step && !moves.emplace(*step, move).second) shared.push_back(*step);
  }
  for (const BoardStep step : shared) moves.erase(step);
  return moves;
}

// An empty point shows the short name of a move that is made there. Where
// pieces move, the points are named as in chess.
std::string DrawGrid(const PluginState& state) {
  constexpr size_t kLongestName = 3;
  const spar_game& rules = state.rules();
  std::vector<std::string> cells;
  for (const char piece : PiecesOf(state)) cells.emplace_back(1, piece);
  int width = 2;
  for (const auto& [step, move] : MovesBySteps(state)) {
    const std::string name = state.FormatMove(move);
    if (step.from != step.to || cells[step.to] != "." ||
        name.size() > kLongestName)
      continue;
    cells[step.to] = name;
    width = std::max(width, static_cast<int>(name.size()) + 1);
  }
  const bool lettered = rules.point_moves > 1 && rules.columns <= 26;
  std::string text;
  for (int row = 0; row < rules.rows; ++row) {
    if (lettered) absl::StrAppendFormat(&text, "%2d", rules.rows - row);
    for (int column = 0; column < rules.columns; ++column)
      absl::StrAppendFormat(&text, "%*s", width,
                            cells[(row * rules.columns) + column]);
    text += '\n';
  }
  if (!lettered) return text;
  text += "  ";
  for (int column = 0; column < rules.columns; ++column)
    absl::StrAppendFormat(&text, "%*c", width, 'a' + column);
  return text + '\n';
}

class Grid final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const State& /*state*/) const override {
    return {"Black", "White"};
  }

  std::string WhyOver(const State& end) const override {
    return end.cut_short() ? "The game has reached its greatest length" : "";
  }

  std::string DrawText(const State& state,
                       const TerminalStyle& /*style*/) const override {
    const spar_game& rules = Of(state).rules();
    const bool own = rules.diagram != nullptr || PointsOf(rules) == 0;
    return state.Diagram() + (own ? "" : "Black's pieces are the capitals.\n");
  }

  nlohmann::json Draw(const State& state) const override {
    const spar_game& rules = Of(state).rules();
    if (rules.diagram != nullptr || PointsOf(rules) == 0)
      return BoardView::Draw(state);
    return {{"kind", "grid"},
            {"rows", rules.rows},
            {"columns", rules.columns},
            {"pieces", PiecesOf(Of(state))},
            {"caption", CaptionOf(Of(state))}};
  }

  std::vector<BoardStep> StepsOf(const State& state, Move move) const override {
    for (const auto& [step, made] : Clickable(state)) {
      if (made == move) return {step};
    }
    return {};
  }

  std::string DiceAt(const State& state) const override {
    return Of(state).roll();
  }

  absl::StatusOr<PartialMove> Enter(
      const State& state, std::span<const BoardStep> steps) const override {
    const std::map<BoardStep, Move> moves = Clickable(state);
    PartialMove entry = {.board = Draw(state)};
    if (steps.empty()) {
      for (const auto& [step, move] : moves) entry.next.push_back(step);
      return entry;
    }
    const auto found = moves.find(steps.front());
    if (steps.size() > 1 || found == moves.end())
      return BadInput("That is not a legal move");
    entry.move = found->second;
    return entry;
  }

 private:
  static const PluginState& Of(const State& state) {
    return static_cast<const PluginState&>(state);
  }

  static std::map<BoardStep, Move> Clickable(const State& state) {
    if (Of(state).rules().diagram != nullptr) return {};
    return MovesBySteps(Of(state));
  }
};

}  // namespace

const BoardView& GridView() {
  static const Grid kView;
  return kView;
}

std::string DiagramOf(const PluginState& state) {
  std::string text;
  if (const auto own = state.rules().diagram) {
    own(state.position(), Into(text));
    text = ToUtf8(text, "UTF-8");
  } else {
    text = DrawGrid(state) + CaptionOf(state);
  }
  return text.ends_with('\n') ? text : text + '\n';
}

}  // namespace spar::plugin
