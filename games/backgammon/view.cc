#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "web/boards/board_view.h"

namespace spar::web {
namespace backgammon_view {
namespace {

using backgammon::Board;
using backgammon::kBar;
using backgammon::kOff;
using backgammon::Position;

constexpr int kMidPoint = 13;
constexpr int kMostMenOnTheBar = 3;
constexpr int kSecondsBar = 26;
constexpr int kSecondsOff = 27;

const Position& PositionOf(const State& state) {
  return static_cast<const Position&>(state);
}

// Places are the first player's numbers, from 0 (off) to 25 (the bar), and then
// the second player's bar and off.
Step OnThePage(Turn mover, backgammon::Step step) {
  if (mover == Turn::kFirst) return {step.from, step.to()};
  return {step.from == kBar ? kSecondsBar : backgammon::Across(step.from),
          step.to() == kOff ? kSecondsOff : backgammon::Across(step.to())};
}

// A play under way.
struct HalfPlay {
  Board board;
  std::vector<int> dice;  // Those still to play, the lowest first.

  static HalfPlay At(const Position& position) {
    if (position.turn() != position.viewer()) return {position.board(), {}};
    const auto [high, low] = position.dice();
    return {position.board(),
            high == low ? std::vector(4, low) : std::vector{low, high}};
  }

  HalfPlay With(backgammon::Step step) const {
    HalfPlay next = {backgammon::After(board, WithStep(0, 0, step)), dice};
    next.dice.erase(std::ranges::find(next.dice, step.die));
    return next;
  }

  std::vector<backgammon::Step> Steps() const {
    std::vector<backgammon::Step> steps;
    for (size_t i = 0; i < dice.size(); ++i) {
      if (i > 0 && dice[i] == dice[0]) break;
      std::ranges::copy(backgammon::ListSteps(board, dice[i]),
                        std::back_inserter(steps));
    }
    return steps;
  }
};

// The game lists one play for each position that can be reached, and a person
// may take the steps to it in any order.
class LegalPlays {
 public:
  explicit LegalPlays(const Position& position) {
    std::vector<Move> room(backgammon::kMaxPlays);
    for (const Move play : position.LegalMoves(room)) {
      if (play == backgammon::kThrowAgain) continue;
      plays_.emplace_back(backgammon::After(position.board(), play), play);
    }
  }

  std::optional<Move> MadeBy(const HalfPlay& half) const {
    if (!half.Steps().empty()) return std::nullopt;
    const auto play = std::ranges::find(plays_, half.board, &Reach::first);
    return play == plays_.end() ? std::nullopt : std::optional(play->second);
  }

  // The steps after which the play can still be finished.
  std::vector<backgammon::Step> StepsFrom(const HalfPlay& half) const {
    std::vector<backgammon::Step> steps = half.Steps();
    std::erase_if(steps, [&](auto step) { return !Finishes(half.With(step)); });
    return steps;
  }

 private:
  using Reach = std::pair<Board, Move>;

  bool Finishes(const HalfPlay& half) const {
    return MadeBy(half) || std::ranges::any_of(half.Steps(), [&](auto step) {
             return Finishes(half.With(step));
           });
  }

  std::vector<Reach> plays_;
};

Json Picture(const Position& position, const HalfPlay& half) {
  const bool first = position.viewer() == Turn::kFirst;
  const Board board = first ? half.board : half.board.Turned();
  return {
      {"kind", "backgammon"},
      {"men", {board.own, board.enemy}},
      {"pips", {backgammon::Pips(board.own), backgammon::Pips(board.enemy)}},
      {"roller", first ? 0 : 1},
      {"dice", HalfPlay::At(position).dice},
      {"unplayed", half.dice},
      {"score", position.score()},
      {"match_length", position.rules().match_length}};
}

class View final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const Game& /*game*/) const override {
    return {"White", "Black"};
  }
  std::string_view extension() const override { return "mat"; }

  Json Draw(const State& state) const override {
    return Picture(PositionOf(state), HalfPlay::At(PositionOf(state)));
  }

  std::vector<Step> StepsOf(const State& state, Move move) const override {
    std::vector<Step> steps;
    for (const backgammon::Step step : backgammon::StepsOf(move))
      steps.push_back(OnThePage(state.turn(), step));
    return steps;
  }

  std::string DiceAt(const State& state) const override {
    const auto [high, low] = PositionOf(state).dice();
    return absl::StrCat(high, "-", low);
  }

  // Where either die would bear a man off, the lower does.
  absl::StatusOr<Entry> Enter(const State& state,
                              std::span<const Step> steps) const override {
    const LegalPlays plays(PositionOf(state));
    const auto shown = std::bind_front(OnThePage, state.turn());
    HalfPlay half = HalfPlay::At(PositionOf(state));
    for (const Step step : steps) {
      const std::vector<backgammon::Step> allowed = plays.StepsFrom(half);
      const auto found = std::ranges::find(allowed, step, shown);
      if (found == allowed.end()) return NoSuchSteps();
      half = half.With(*found);
    }
    Entry entry = {.board = Picture(PositionOf(state), half)};
    for (const backgammon::Step step : plays.StepsFrom(half)) {
      if (std::ranges::count(entry.next, shown(step)) == 0)
        entry.next.push_back(shown(step));
    }
    if (!steps.empty()) entry.move = plays.MadeBy(half);
    return entry;
  }

  std::vector<std::string> Handicaps(const Game& /*game*/) const override {
    std::vector<std::string> levels;
    for (int men = 1; men <= kMostMenOnTheBar; ++men) {
      levels.push_back(
          absl::StrCat("Spar has ", Counted(men, "man", "men"), " on the bar"));
    }
    return levels;
  }

  Beginning WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn giver) const override {
    Board board;
    backgammon::Side& men = giver == Turn::kFirst ? board.own : board.enemy;
    men[kMidPoint] -= level;
    men[kBar] += level;
    return {std::move(game), backgammon::FormatPositionId(board)};
  }

  std::string Margin(const State& end, float lead) const override {
    if (PositionOf(end).rules().match_length > 0) {
      const auto [low, high] = std::ranges::minmax(PositionOf(end).score());
      return absl::StrCat(" the match, ", high, " to ", low);
    }
    if (lead == 1) return " a single game (1 point)";
    return lead == 2 ? " a gammon (2 points)" : " a backgammon (3 points)";
  }
};

}  // namespace
}  // namespace backgammon_view

const BoardView& BackgammonView() {
  static const backgammon_view::View kView;
  return kView;
}

}  // namespace spar::web
