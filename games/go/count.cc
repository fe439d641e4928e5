#include "games/go/count.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "games/go/area.h"
#include "games/go/board.h"
#include "games/go/reckoning.h"

namespace spar::go {
namespace {

using AnyBoard = Board<6>;
using AnyCells = AnyBoard::Cells;

AnyBoard BoardOf(const Position& position) {
  AnyBoard board(position.rules().size);
  for (int point = 0; point < position.rules().points(); ++point) {
    if (const std::optional<Colour> stone = position.StoneAt(point))
      board.SetUp(*stone, board.CellOf(point));
  }
  return board;
}

void AppendPoints(const AnyBoard& board, const AnyCells& cells,
                  std::vector<Move>& points) {
  cells.ForEach([&](int cell) { points.push_back(board.PointOf(cell)); });
}

// Those of groups that border a neutral point and have no room for two eyes.
AnyCells SekiStones(const AnyBoard& board, Colour colour) {
  const AnyCells own = Area(board, colour);
  const AnyCells territory = (own & board.empty()) - SekiEyes(board, colour);
  const AnyCells reach = board.all() - Area(board, Opponent(colour));
  return (board.Flood(reach - own, reach) - board.Flood(territory, reach)) &
         board.stones(colour);
}

}  // namespace

Count CountWithout(const Position& position, std::span<const Move> dead) {
  AnyBoard board = BoardOf(position);
  for (const Move point : dead)
    board.TakeOff(AnyCells::Of(board.CellOf(static_cast<int>(point))));

  Count count = {.score = -position.Compensation(),
                 .owners = std::vector<int8_t>(position.rules().points()),
                 .seki = {}};
  const Reckoning<6> reckoning(position.rules().scoring);
  for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
    const int8_t sign = colour == Colour::kBlack ? 1 : -1;
    reckoning.Owned(board, colour).ForEach([&](int cell) {
      count.owners[board.PointOf(cell)] = sign;
      count.score += sign;
    });
    AppendPoints(board, SekiStones(board, colour), count.seki);
  }
  return count;
}

std::vector<Move> DeadStones(const Position& position,
                             std::span<const float> ownership) {
  const AnyBoard board = BoardOf(position);
  std::vector<Move> dead;
  for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
    const AnyCells& stones = board.stones(colour);
    board.ForEachPart(stones, stones, [&](const AnyCells& chain) {
      float black = 0;
      chain.ForEach([&](int cell) { black += ownership[board.PointOf(cell)]; });
      if (colour == Colour::kBlack ? black < 0 : black > 0)
        AppendPoints(board, chain, dead);
    });
  }
  return dead;
}

SetUp SetUpOf(const Position& position) {
  const AnyBoard board = BoardOf(position);
  SetUp set_up;
  AppendPoints(board, board.stones(Colour::kBlack), set_up.black);
  AppendPoints(board, board.stones(Colour::kWhite), set_up.white);
  set_up.mover = position.mover();
  return set_up;
}

}  // namespace spar::go
