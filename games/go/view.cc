#include <algorithm>

#include "absl/strings/str_cat.h"
#include "games/go/go.h"
#include "games/go/handicap.h"
#include "games/go/position.h"
#include "web/boards/board_view.h"

namespace spar::web {
namespace {

constexpr float kHandicapKomi = 0.5F;

// Places are points, by rows from the top left.
class GoBoardView final : public BoardView {
 public:
  std::array<std::string, 2> Sides(const Game& /*game*/) const override {
    return {"Black", "White"};
  }
  std::string_view extension() const override { return "sgf"; }

  Json Draw(const State& state) const override {
    const go::Position& position = PositionOf(state);
    std::string stones(position.rules().points(), '.');
    for (size_t point = 0; point < stones.size(); ++point) {
      if (const auto colour = position.StoneAt(point))
        stones[point] = colour == go::Colour::kBlack ? 'b' : 'w';
    }
    return {{"kind", "go"},
            {"size", position.rules().size},
            {"komi", position.rules().komi},
            {"stones", stones},
            {"prisoners",
             {position.Prisoners(go::Colour::kBlack),
              position.Prisoners(go::Colour::kWhite)}}};
  }

  std::vector<Step> StepsOf(const State& state, Move move) const override {
    if (move == PositionOf(state).rules().pass()) return {};
    return {{static_cast<int>(move), static_cast<int>(move)}};
  }

  absl::StatusOr<Entry> Enter(const State& state,
                              std::span<const Step> steps) const override {
    const int points = PositionOf(state).rules().points();
    Entry entry = {.board = Draw(state)};
    for (int point = 0; point < points; ++point) {
      if (state.IsLegal(point)) entry.next.push_back({point, point});
    }
    if (steps.empty()) return entry;
    if (steps.size() > 1 || !std::ranges::binary_search(entry.next, steps[0]))
      return NoSuchSteps();
    entry.next.clear();
    entry.move = steps[0].to;
    return entry;
  }

  std::vector<std::string> Handicaps(const Game& game) const override {
    const int most =
        go::MaxHandicap(go::RulesOf(game)->size, go::Placement::kFixed);
    std::vector<std::string> levels = {"No komi"};
    for (int stones = 2; stones <= most; ++stones)
      levels.push_back(absl::StrCat(stones, " black stones"));
    return levels;
  }

  Beginning WithHandicap(std::shared_ptr<const Game> game, int level,
                         Turn /*giver*/) const override {
    go::Rules rules = *go::RulesOf(*game);
    rules.komi = kHandicapKomi;
    rules.handicap = level > 1 ? level : 0;
    rules.placement = go::Placement::kFixed;
    return {go::MakeGo(rules)};
  }

  std::shared_ptr<const Game> GameFrom(std::shared_ptr<const Game> /*game*/,
                                       const State& start) const override {
    return go::MakeGo(PositionOf(start).rules());
  }

  std::string Margin(const State& /*end*/, float lead) const override {
    return " by " + Counted(lead, "point", "points");
  }

 private:
  static const go::Position& PositionOf(const State& state) {
    return static_cast<const go::Position&>(state);
  }
};

}  // namespace

const BoardView& GoView() {
  static const GoBoardView kView;
  return kView;
}

}  // namespace spar::web
