#ifndef SPAR_GAMES_GO_BOARD_H_
#define SPAR_GAMES_GO_BOARD_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "games/game.h"
#include "games/go/bitboard.h"
#include "games/go/rules.h"

namespace spar::go {

// The stones on a board, with no history but the last ko.
//
// Each row of cells is followed by a spare one, so that a shift never wraps
// from edge to edge. Two words hold up to 10 lines, four 15, and six 19.
template <int Words>
class Board {
 public:
  using Cells = Bitboard<Words>;
  static constexpr int kNoCell = -1;

  static constexpr bool Holds(int size) {
    return size * (size + 1) <= 64 * Words;
  }

  explicit Board(int size) : Board(size, size) {}
  // Any oblong that fits the words. PointOf needs it no wider than kMaxSize.
  Board(int width, int height) : stride_(width + 1) {
    for (int point = 0; point < width * height; ++point)
      all_ |= Cells::Of(CellOf(point));
  }

  int size() const { return stride_ - 1; }
  int CellOf(int point) const { return point + (point / size()); }
  int PointOf(int cell) const {
    return cell - ((cell * kReciprocals[stride_]) >> 16);
  }
  Cells CellsOf(std::span<const Move> points) const {
    Cells cells;
    for (const Move point : points)
      cells |= Cells::Of(CellOf(static_cast<int>(point)));
    return cells;
  }
  std::vector<Move> PointsOf(const Cells& cells) const {
    std::vector<Move> points;
    cells.ForEach([&](int cell) { points.push_back(PointOf(cell)); });
    return points;
  }

  const Cells& all() const { return all_; }
  const Cells& stones(Colour colour) const {
    return stones_[static_cast<int>(colour)];
  }
  Cells empty() const { return all_ - stones_[0] - stones_[1]; }
  // Where a stone would at once retake a ko, or kNoCell.
  int ko() const { return ko_; }
  uint64_t Hash() const { return stones_[1].Hash(stones_[0].Hash(1)); }

  // The cells beside any of `cells`.
  [[gnu::always_inline]] Cells Beside(const Cells& cells) const {
    return (cells.ShiftedBothWays(1) | cells.ShiftedBothWays(stride_)) & all_;
  }

  // `seeds`, and all of `within` that is connected to them.
  Cells Flood(Cells seeds, Cells within) const {
    within -= seeds;
    for (Cells edge = Beside(seeds) & within; edge.any();
         edge = Beside(edge) & within) {
      seeds |= edge;
      within -= edge;
    }
    return seeds;
  }

  // Visits each connected part of `within` that holds one of `seeds`.
  template <typename Visit>
  void ForEachPart(Cells seeds, const Cells& within, const Visit& visit) const {
    while (seeds.any()) {
      const Cells part = Flood(Cells::Of(seeds.first()), within);
      seeds -= part;
      visit(part);
    }
  }

  Cells Chain(Colour colour, int cell) const {
    return Flood(Cells::Of(cell), stones(colour));
  }
  Cells Liberties(const Cells& chain) const { return Beside(chain) & empty(); }

  // Puts down a stone and captures nothing.
  void SetUp(Colour colour, int cell) {
    stones_[static_cast<int>(colour)] |= Cells::Of(cell);
  }

  void TakeOff(const Cells& cells) {
    for (Cells& stones : stones_) stones -= cells;
  }

  Board Without(const Cells& cells) const {
    Board rest = *this;
    rest.TakeOff(cells);
    return rest;
  }

  // Plays on an empty cell. Returns false for a suicide, whose stones stay on
  // the board. Repetition is the caller's concern. A chain with a stone among
  // `safe` needs no liberty.
  bool Play(Colour colour, int cell, const Cells& safe = {}) {
    Cells& own = stones_[static_cast<int>(colour)];
    Cells& other = stones_[static_cast<int>(Opponent(colour))];
    const Cells stone = Cells::Of(cell);
    const Cells around = Beside(stone);
    own |= stone;

    const Cells breathing = Beside(empty()) | safe;
    Cells captured;
    ((around & other) - breathing).ForEach([&](int neighbour) {
      captured |= ChainIfSmothered(Cells::Of(neighbour), other, breathing);
    });
    const bool is_ko = (around - other).none() && captured.count() == 1;
    ko_ = is_ko ? captured.first() : kNoCell;
    other -= captured;
    return captured.any() || ChainIfSmothered(stone, own, breathing).none();
  }

  void Pass() { ko_ = kNoCell; }

 private:
  // 65536 / stride, rounded up: exact for every cell, and quicker than a
  // division.
  static constexpr std::array<int, kMaxSize + 2> kReciprocals = [] {
    std::array<int, kMaxSize + 2> reciprocals{};
    for (int stride = 1; stride <= kMaxSize + 1; ++stride)
      reciprocals[stride] = (65536 / stride) + 1;
    return reciprocals;
  }();

  // The chain around `chain`, or nothing if one of its stones is `breathing`.
  Cells ChainIfSmothered(Cells chain, const Cells& stones,
                         const Cells& breathing) const {
    for (Cells edge = chain; edge.any();
         edge = (Beside(edge) & stones) - chain) {
      if ((edge & breathing).any()) return {};
      chain |= edge;
    }
    return chain;
  }

  Cells all_;
  std::array<Cells, 2> stones_;
  int stride_;
  int ko_ = kNoCell;
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_BOARD_H_
