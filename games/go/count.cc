#include "games/go/count.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "games/go/area.h"
#include "games/go/board.h"
#include "games/go/territory.h"

namespace spar::go {
namespace {

using AnyBoard = Board<6>;
using AnyCells = AnyBoard::Cells;

void AppendPoints(const AnyBoard& board, const AnyCells& cells,
                  std::vector<Move>& points) {
  cells.ForEach([&](int cell) { points.push_back(board.PointOf(cell)); });
}

}  // namespace

Board<6> BoardOf(const Position& position) {
  AnyBoard board(position.rules().size);
  for (int point = 0; point < position.rules().points(); ++point) {
    if (const std::optional<Colour> stone = position.StoneAt(point))
      board.SetUp(*stone, board.CellOf(point));
  }
  return board;
}

Count CountWithout(const Position& position, std::span<const Move> dead) {
  const AnyBoard board = BoardOf(position);
  AnyCells lifted;
  for (const Move point : dead)
    lifted |= AnyCells::Of(board.CellOf(static_cast<int>(point)));

  Count count = {.score = position.ScoreWithout(dead),
                 .owners = std::vector<int8_t>(position.rules().points()),
                 .seki = {}};
  for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
    Area(board.Without(lifted), colour).ForEach([&](int cell) {
      count.owners[board.PointOf(cell)] = colour == Colour::kBlack ? 1 : -1;
    });
  }
  AppendPoints(board, SekiStones(board, lifted), count.seki);
  return count;
}

std::vector<Move> ChainsAt(const Position& position,
                           std::span<const Move> points) {
  const AnyBoard board = BoardOf(position);
  AnyCells chains;
  for (const Move point : points) {
    if (const std::optional<Colour> stone = position.StoneAt(point))
      chains |= board.Chain(*stone, board.CellOf(static_cast<int>(point)));
  }
  std::vector<Move> stones;
  AppendPoints(board, chains, stones);
  return stones;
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
