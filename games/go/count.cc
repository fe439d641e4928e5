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

// How far `cells` are expected to be `colour`'s, on average: from -1 to 1.
float Hold(const AnyBoard& board, const AnyCells& cells, Colour colour,
           std::span<const float> ownership) {
  float black = 0;
  cells.ForEach([&](int cell) { black += ownership[board.PointOf(cell)]; });
  return (colour == Colour::kBlack ? black : -black) / cells.count();
}

// The chains of `colour` that are held less firmly than `hold`.
AnyCells ChainsBelow(float hold, const AnyBoard& board, Colour colour,
                     std::span<const float> ownership) {
  const AnyCells& stones = board.stones(colour);
  AnyCells chains;
  board.ForEachPart(stones, stones, [&](const AnyCells& chain) {
    if (Hold(board, chain, colour, ownership) < hold) chains |= chain;
  });
  return chains;
}

// Doubtful chains that are all that keeps a large region from the opponent.
// Had the players thought them alive, they would have divided that region.
AnyCells Abandoned(const AnyBoard& board, Colour colour,
                   std::span<const float> ownership) {
  constexpr float kDoubtful = 0.7F;
  constexpr float kLikely = 0.4F;
  constexpr int kLargeRegion = 8;
  const AnyCells doubtful = ChainsBelow(kDoubtful, board, colour, ownership);
  const AnyCells firm = board.stones(colour) - doubtful;
  const AnyCells room = board.empty() | doubtful;
  AnyCells abandoned;
  board.ForEachPart(doubtful, room, [&](const AnyCells& region) {
    const AnyCells neutral = region - Area(board, colour);
    if (neutral.count() >= kLargeRegion &&
        (board.Beside(region) & firm).none() &&
        Hold(board, neutral, Opponent(colour), ownership) > kLikely)
      abandoned |= region & doubtful;
  });
  return abandoned;
}

}  // namespace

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

std::vector<Move> DeadStones(const Position& position,
                             std::span<const float> ownership) {
  AnyBoard board = BoardOf(position);
  const AnyCells lost = ChainsBelow(0, board, Colour::kBlack, ownership) |
                        ChainsBelow(0, board, Colour::kWhite, ownership);
  board.TakeOff(lost);
  std::vector<Move> dead;
  AppendPoints(board,
               lost | Abandoned(board, Colour::kBlack, ownership) |
                   Abandoned(board, Colour::kWhite, ownership),
               dead);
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
