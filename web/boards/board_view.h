#ifndef SPAR_WEB_BOARDS_BOARD_VIEW_H_
#define SPAR_WEB_BOARDS_BOARD_VIEW_H_

#include <memory>
#include <span>

#include "games/board_view.h"
#include "games/record.h"

// The page's names for what is in games/board_view.h.

namespace spar::web {

using Json = nlohmann::json;
using Step = BoardStep;
using Entry = PartialMove;
using Beginning = GameStart;

// As [[from, to], ...].
inline Json JsonOf(std::span<const Step> steps) {
  Json list = Json::array();
  for (const Step step : steps) list.push_back({step.from, step.to});
  return list;
}

// Forwards to a game's view and its record format.
struct BoardView {
  static BoardView Of(const Game& game) {
    return {game.Start()->view(), game.record_format()};
  }

  auto Sides(const Game& game) const { return view.Sides(*game.Start()); }
  auto extension() const { return format.extension(); }
  Json Draw(const State& state) const { return view.Draw(state); }
  auto StepsOf(const State& state, Move move) const {
    return view.StepsOf(state, move);
  }
  auto DiceAt(const State& state) const { return view.DiceAt(state); }
  auto Enter(const State& state, std::span<const Step> steps) const {
    return view.Enter(state, steps);
  }
  auto Handicaps(const Game& game) const { return view.Handicaps(game); }
  auto WithHandicap(const std::shared_ptr<const Game>& game, int level,
                    Turn giver) const {
    return view.WithHandicap(game, level, giver);
  }
  auto Margin(const State& end, float lead) const {
    return view.Margin(end, lead);
  }
  static auto GameFrom(const std::shared_ptr<const Game>& game,
                       const State& start) {
    const std::shared_ptr<const Game> at_odds = game->GameAtOdds(start);
    return at_odds ? at_odds : game;
  }

  const spar::BoardView& view;
  const RecordFormat& format;
};

}  // namespace spar::web

#endif  // SPAR_WEB_BOARDS_BOARD_VIEW_H_
