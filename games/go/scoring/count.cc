#include "games/go/scoring/count.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/status.h"
#include "games/go/board.h"
#include "games/go/scoring/area.h"
#include "games/go/scoring/territory.h"

namespace spar::go {
namespace {

using AnyBoard = Board<6>;
using AnyCells = AnyBoard::Cells;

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
  const AnyCells lifted = board.CellsOf(dead);
  Count count = {.score = position.ScoreWithout(dead),
                 .owners = std::vector<int8_t>(position.rules().points()),
                 .seki = board.PointsOf(SekiStones(board, lifted))};
  for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
    Area(board.Without(lifted), colour).ForEach([&](int cell) {
      count.owners[board.PointOf(cell)] = SignOf(colour);
    });
  }
  return count;
}

std::vector<Move> TerritoryOf(Colour colour, const Position& position,
                              std::span<const Move> dead) {
  const AnyBoard board = BoardOf(position);
  const AnyCells lifted = board.CellsOf(dead);
  AnyCells enclosed = Area(board.Without(lifted), colour) & board.empty();
  if (position.rules().scoring == Scoring::kTerritory) {
    const auto [seki_eyes, false_eyes] = UnscoredPoints(board, lifted);
    enclosed -= seki_eyes | false_eyes;
  }
  return board.PointsOf(enclosed | (lifted - board.stones(colour)));
}

std::vector<Move> ChainsAt(const Position& position,
                           std::span<const Move> points) {
  const AnyBoard board = BoardOf(position);
  AnyCells chains;
  for (const Move point : points) {
    if (const std::optional<Colour> stone = position.StoneAt(point))
      chains |= board.Chain(*stone, board.CellOf(static_cast<int>(point)));
  }
  return board.PointsOf(chains);
}

absl::StatusOr<std::vector<Move>> DeadChains(const Position& position,
                                             std::span<const Move> points) {
  for (const Move point : points) {
    if (point > position.rules().pass())
      return BadInput("a dead stone must be on the board");
    if (point == position.rules().pass() || !position.StoneAt(point))
      return BadInput("no stone on ", position.FormatMove(point),
                      " can be dead");
  }
  return ChainsAt(position, points);
}

SetUp SetUpOf(const Position& position) {
  const AnyBoard board = BoardOf(position);
  return {.black = board.PointsOf(board.stones(Colour::kBlack)),
          .white = board.PointsOf(board.stones(Colour::kWhite)),
          .mover = position.mover()};
}

}  // namespace spar::go
