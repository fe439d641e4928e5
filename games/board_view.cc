#include "web/boards/board_view.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "games/draughts/draughts.h"
#include "games/go/go.h"

namespace spar::web {

Json JsonOf(std::span<const Step> steps) {
  Json list = Json::array();
  for (const Step step : steps) list.push_back({step.from, step.to});
  return list;
}

const BoardView& BoardView::Of(const Game& game) {
  if (go::RulesOf(game) != nullptr) return GoView();
  if (draughts::RulesOf(game) != nullptr) return DraughtsView();
  if (game.family() == "backgammon") return BackgammonView();
  static const BoardView kPlain;
  return kPlain;
}

std::array<std::string, 2> BoardView::Sides(const Game& /*game*/) const {
  return {"First", "Second"};
}

Json BoardView::Draw(const State& state) const {
  return {{"kind", "text"}, {"text", state.Diagram()}};
}

std::vector<Step> BoardView::StepsOf(const State& /*state*/,
                                     Move /*move*/) const {
  return {};
}

absl::StatusOr<Entry> BoardView::Enter(const State& state,
                                       std::span<const Step> steps) const {
  if (!steps.empty()) return NoSuchSteps();
  return Entry{.board = Draw(state)};
}

std::vector<std::string> BoardView::Handicaps(const Game& /*game*/) const {
  return {};
}

Beginning BoardView::WithHandicap(std::shared_ptr<const Game> game,
                                  int /*level*/, Turn /*giver*/) const {
  return {std::move(game)};
}

std::shared_ptr<const Game> BoardView::GameFrom(
    std::shared_ptr<const Game> game, const State& /*start*/) const {
  return game;
}

std::string BoardView::Margin(const State& /*end*/, float /*lead*/) const {
  return "";
}

absl::Status BoardView::NoSuchSteps() {
  return absl::InvalidArgumentError("no legal move begins with those steps");
}

std::string Counted(double count, std::string_view one, std::string_view many) {
  return absl::StrFormat("%.15g %s", count, count == 1 ? one : many);
}

}  // namespace spar::web
