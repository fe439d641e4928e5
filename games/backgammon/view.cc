#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "games/board_view.h"

namespace spar::backgammon {
namespace {

constexpr int kMidPoint = 13;
constexpr int kMostCheckersOnTheBar = 3;
constexpr int kSecondsBar = 26;
constexpr int kSecondsOff = 27;

const Position& PositionOf(const State& state) {
  return static_cast<const Position&>(state);
}

// The most checkers that a point shows. A higher stack ends in its count.
constexpr int kStackHeight = 5;

std::string DrawCheckerOfStack(const Board& board, int point, int height,
                               bool colour) {
  const bool own = board.own[point] > 0;
  const int checkers = own ? board.own[point] : board.enemy[Across(point)];
  std::string text = height == 1 ? " . " : "   ";
  if (checkers >= height) text = own ? " X " : " O ";
  if (checkers > height && height == kStackHeight)
    text = absl::StrFormat("%2d ", checkers);
  if (!colour) return text;
  const Paint ink = own ? Paint::kWhite : Paint::kBlack;
  return Painted(text, checkers > 0 ? ink : Paint::kGrain,
                 point % 2 == 0 ? Paint::kDarkWood : Paint::kMarked);
}

std::string DescribeSides(const Board& board) {
  const auto describe = [](char name, const Side& side) {
    return absl::StrFormat("%c: %d on the bar, %d off, %d pips\n", name,
                           side[kBar], side[kOff], Pips(side));
  };
  return describe('X', board.own) + describe('O', board.enemy);
}

// "24/18* 6/4(2)" as the other player numbers the points.
std::string WithPointsAcross(std::string_view play) {
  std::string text;
  while (!play.empty()) {
    const size_t digits =
        std::min(play.find_first_not_of("0123456789"), play.size());
    int point = 0;
    if (!text.ends_with('(') &&
        absl::SimpleAtoi(play.substr(0, digits), &point)) {
      absl::StrAppend(&text, Across(point));
      play.remove_prefix(digits);
    } else {
      text += play.front();
      play.remove_prefix(1);
    }
  }
  return text;
}

// Places are the first player's numbers, from 0 (off) to 25 (the bar), and then
// the second player's bar and off.
BoardStep OnThePage(Turn mover, Step step) {
  if (mover == Turn::kFirst) return {step.from, step.to()};
  return {step.from == kBar ? kSecondsBar : Across(step.from),
          step.to() == kOff ? kSecondsOff : Across(step.to())};
}

// The mover's own number for a place.
int FromThePage(Turn mover, int place) {
  if (place == kSecondsBar) return kBar;
  if (place == kSecondsOff) return kOff;
  return mover == Turn::kFirst || place == kOff || place == kBar
             ? place
             : Across(place);
}

// A play under way.
struct HalfPlay {
  Board board;
  std::vector<int> dice;  // Those still to play, the lowest first.

  static HalfPlay At(const Position& position) {
    if (position.dice() == Dice()) return {position.board(), {}};
    const auto [high, low] = position.dice();
    return {position.board(),
            high == low ? std::vector(4, low) : std::vector{low, high}};
  }

  HalfPlay With(Step step) const {
    HalfPlay next = {After(board, WithStep(0, 0, step)), dice};
    next.dice.erase(std::ranges::find(next.dice, step.die));
    return next;
  }

  std::vector<Step> Steps() const {
    std::vector<Step> steps;
    for (size_t i = 0; i < dice.size(); ++i) {
      if (i > 0 && dice[i] == dice[0]) break;
      std::ranges::copy(ListSteps(board, dice[i]), std::back_inserter(steps));
    }
    return steps;
  }

  // Each way to take one checker there, whether or not the play can then be
  // finished. The lower die is tried first.
  std::vector<HalfPlay> Ways(int from, int to) const {
    std::vector<HalfPlay> ways;
    for (const Step step : Steps()) {
      if (step.from != from) continue;
      if (step.to() == to) {
        ways.push_back(With(step));
      } else {
        std::ranges::copy(With(step).Ways(step.to(), to),
                          std::back_inserter(ways));
      }
    }
    return ways;
  }
};

// The game lists one play for each position that can be reached, and a person
// may take the steps to it in any order.
class LegalPlays {
 public:
  explicit LegalPlays(const Position& position) {
    std::vector<Move> room(kMaxPlays);
    for (const Move play : position.LegalMoves(room)) {
      if (play == kRollAgain) continue;
      plays_.emplace_back(After(position.board(), play), play);
    }
  }

  std::optional<Move> MadeBy(const HalfPlay& half) const {
    if (!half.Steps().empty()) return std::nullopt;
    const auto play = std::ranges::find(plays_, half.board, &Reach::first);
    return play == plays_.end() ? std::nullopt : std::optional(play->second);
  }

  // The steps after which the play can still be finished.
  std::vector<Step> StepsFrom(const HalfPlay& half) const {
    std::vector<Step> steps = half.Steps();
    std::erase_if(steps, [&](auto step) { return !Finishes(half.With(step)); });
    return steps;
  }

  // Moves one checker, by as few dice as will do.
  absl::StatusOr<HalfPlay> Go(const HalfPlay& half, int from, int to) const {
    std::vector<HalfPlay> ways = half.Ways(from, to);
    const bool dice_allow =
        from == to ? std::ranges::count(half.Steps(), from, &Step::from) > 0
                   : !ways.empty();
    if (!dice_allow) return BadInput(WhyCannotGo(half.board, from, to));
    std::erase_if(ways, [&](const HalfPlay& way) { return !Finishes(way); });
    if (ways.empty()) {
      return BadInput(
          "both dice must be played if they can be, and otherwise the higher");
    }
    HalfPlay shortest = std::ranges::max(
        ways, {}, [](const HalfPlay& way) { return way.dice.size(); });
    for (const HalfPlay& way : ways) {
      if (way.dice == shortest.dice && way.board != shortest.board)
        return BadInput("the checker could hit on the way; play die by die");
    }
    return shortest;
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

nlohmann::json PictureOfCube(const Position& position) {
  if (!position.rules().cube) return nullptr;
  const Cube& cube = position.standing().cube;
  nlohmann::json picture = {{"value", cube.value},
                            {"owner", nullptr},
                            {"offered", position.doubled()},
                            {"crawford", position.standing().crawford}};
  if (cube.owner) picture["owner"] = cube.owner == Turn::kFirst ? 0 : 1;
  return picture;
}

// Lines on the score and the cube, with `x` as X.
std::string DescribeStanding(const Position& position, Turn x) {
  const auto& [score, cube, crawford] = position.standing();
  std::string text;
  if (const int length = position.rules().match_length; length > 0) {
    const int own = x == Turn::kFirst ? 0 : 1;
    absl::StrAppendFormat(&text, "X has %d and O %d, in a match to %d\n",
                          score[own], score[1 - own], length);
  }
  if (!position.rules().cube) return text;
  if (crawford) return text + "This is the Crawford game, with no doubling\n";
  const char* owner = cube.owner == x ? "X's" : "O's";
  return absl::StrCat(text, "The cube is at ", cube.value, ", and ",
                      cube.owner ? owner : "in the middle", "\n");
}

nlohmann::json Picture(const Position& position, const HalfPlay& half) {
  const bool first = position.roller() == Turn::kFirst;
  const Board board = first ? half.board : half.board.Turned();
  return {{"kind", "backgammon"},
          {"men", {board.own, board.enemy}},
          {"pips", {Pips(board.own), Pips(board.enemy)}},
          {"roller", first ? 0 : 1},
          {"dice", HalfPlay::At(position).dice},
          {"unplayed", half.dice},
          {"score", position.score()},
          {"match_length", position.rules().match_length},
          {"cube", PictureOfCube(position)}};
}

class BackgammonView final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const State& /*state*/) const override {
    return {"White", "Black"};
  }

  std::string DrawText(const State& state,
                       const TerminalStyle& style) const override {
    const Position& position = PositionOf(state);
    const Board board = position.roller() == style.person
                            ? position.board()
                            : position.board().Turned();
    std::string text;
    // Height 0 is the points' numbers.
    const auto add_row = [&](int first, int step, int height) {
      for (int i = 0; i < 2 * kHomePoints; ++i) {
        const int point = first + (i * step);
        if (i % kHomePoints == 0) text += height == 0 ? " " : "|";
        text += height == 0
                    ? absl::StrFormat("%2d ", point)
                    : DrawCheckerOfStack(board, point, height, style.colour);
      }
      text += height == 0 ? "\n" : "|\n";
    };
    for (int height = 0; height <= kStackHeight; ++height)
      add_row(13, 1, height);
    text += '\n';
    for (int height = kStackHeight; height >= 0; --height)
      add_row(12, -1, height);
    text += DescribeSides(board);
    text += DescribeStanding(position, style.person);
    if (position.turn() != style.person) return text;
    if (position.doubled()) return text + "Take or drop?\n";
    if (position.cube_decision()) return text + "Roll (Enter) or double?\n";
    absl::StrAppendFormat(&text, "Your dice: %d %d\n", position.dice().first,
                          position.dice().second);
    return text;
  }

  std::string NameSide(const State& /*state*/, Turn side,
                       Turn person) const override {
    return side == person ? "X" : "O";
  }

  std::string NameMove(const State& state, Move move,
                       Turn person) const override {
    const std::string name = state.FormatMove(move);
    return state.turn() == person ? name : WithPointsAcross(name);
  }

  nlohmann::json Draw(const State& state) const override {
    return Picture(PositionOf(state), HalfPlay::At(PositionOf(state)));
  }

  std::vector<BoardStep> StepsOf(const State& state, Move move) const override {
    std::vector<BoardStep> steps;
    for (const Step step : backgammon::StepsOf(move))
      steps.push_back(OnThePage(state.turn(), step));
    return steps;
  }

  std::string DiceAt(const State& state) const override {
    const auto [high, low] = PositionOf(state).dice();
    return high == 0 ? "" : absl::StrCat(high, "-", low);
  }

  // Where either die would bear a checker off, the lower does.
  absl::StatusOr<PartialMove> Enter(
      const State& state, std::span<const BoardStep> steps) const override {
    if (state.cube_decision()) {
      if (steps.empty()) return PartialMove{.board = Draw(state)};
      return BadInput(PositionOf(state).doubled() ? "take or drop first"
                                                  : "roll or double first");
    }
    const LegalPlays plays(PositionOf(state));
    const auto shown = std::bind_front(OnThePage, state.turn());
    HalfPlay half = HalfPlay::At(PositionOf(state));
    for (const auto [from, to] : steps) {
      if (std::max(from, to) > kSecondsOff) return NoSuchSteps();
      SPAR_ASSIGN_OR_RETURN(half,
                            plays.Go(half, FromThePage(state.turn(), from),
                                     FromThePage(state.turn(), to)));
    }
    PartialMove entry = {.board = Picture(PositionOf(state), half)};
    for (const Step step : plays.StepsFrom(half)) {
      if (std::ranges::count(entry.next, shown(step)) == 0)
        entry.next.push_back(shown(step));
    }
    if (!steps.empty()) entry.move = plays.MadeBy(half);
    return entry;
  }

  std::vector<Variant> Variants(const Game& game) const override {
    const bool book = ParseRules(game.name())->book;
    std::vector<Variant> variants = {
        {"One game, no cube", FormatRules({.book = book})},
        {"Money, with the cube", FormatRules({.book = book, .cube = true})},
        {"Money, Jacoby rule",
         FormatRules({.book = book, .cube = true, .jacoby = true})}};
    for (const int length : {1, 3, 5, 7, 9, 11, 15}) {
      variants.push_back(
          {absl::StrCat("Match to ", length),
           FormatRules({.book = book, .cube = true, .match_length = length})});
    }
    return variants;
  }

  std::string WhyOver(const State& end) const override {
    return PositionOf(end).dropped() ? "The double was dropped" : "";
  }

  std::vector<std::string> Handicaps(const Game& /*game*/) const override {
    std::vector<std::string> levels;
    for (int checkers = 1; checkers <= kMostCheckersOnTheBar; ++checkers) {
      levels.push_back(absl::StrCat("Spar has ",
                                    Counted(checkers, "checker", "checkers"),
                                    " on the bar"));
    }
    return levels;
  }

  GameStart WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn giver) const override {
    Board board;
    Side& checkers = giver == Turn::kFirst ? board.own : board.enemy;
    checkers[kMidPoint] -= level;
    checkers[kBar] += level;
    return {std::move(game), FormatPositionId(board)};
  }

  std::string Margin(const State& end, float lead) const override {
    if (PositionOf(end).rules().match_length > 0) {
      const auto [low, high] = std::ranges::minmax(PositionOf(end).score());
      return absl::StrCat(" the match, ", high, " to ", low);
    }
    if (PositionOf(end).rules().cube)
      return " " + Counted(lead, "point", "points");
    if (lead == 1) return " a single game (1 point)";
    return lead == 2 ? " a gammon (2 points)" : " a backgammon (3 points)";
  }
};

}  // namespace

std::string Position::Diagram() const {
  std::string text;
  const auto add_row = [&](int first, int step, auto cell) {
    for (int i = 0; i < kPoints / 2; ++i) {
      absl::StrAppendFormat(&text, "%s%4s", i == kHomePoints ? " |" : "",
                            cell(first + (i * step)));
    }
    text += '\n';
  };
  const auto number = [](int point) { return absl::StrCat(point); };
  const auto checkers = [&](int point) -> std::string {
    if (board_.own[point] > 0) return absl::StrCat("X", board_.own[point]);
    const int enemies = board_.enemy[Across(point)];
    return enemies > 0 ? absl::StrCat("O", enemies) : ".";
  };
  add_row(13, 1, number);
  add_row(13, 1, checkers);
  add_row(12, -1, checkers);
  add_row(12, -1, number);
  text += DescribeSides(board_);
  if (rules_.cube && under_way()) text += DescribeStanding(*this, roller_);
  if (doubled()) text += "X has doubled\n";
  if (phase_ == Phase::kPlay)
    absl::StrAppend(&text, "X to play ", FormatDice(dice_), "\n");
  return text;
}

const BoardView& Position::view() const {
  static const BackgammonView kView;
  return kView;
}

}  // namespace spar::backgammon
