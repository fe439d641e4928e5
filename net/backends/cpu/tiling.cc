#include "net/backends/cpu/tiling.h"

#include <algorithm>

namespace spar::net::cpu {
namespace {

// More tiles share each fetch of the weights; fewer stay in the nearer caches.
constexpr int kGroupTiles = 18;

int TilesAlong(int side) { return (side + kTileSide - 1) / kTileSide; }

}  // namespace

Tiling::Tiling(const Encoding& board) {
  const int down = TilesAlong(board.height);
  const int across = TilesAlong(board.width);
  group_size_ = std::max(1, kGroupTiles / (down * across));

  // One line of zeros serves the rows, or the boards, on both its sides.
  const std::ptrdiff_t row = ((across * kTileSide) + 1) * kPanel;
  const std::ptrdiff_t whole = ((down * kTileSide) + 1) * row;
  layout_ = {.height = board.height,
             .width = board.width,
             .board_stride = whole,
             .panel_stride = (group_size_ * whole) + row + (kMaxStrip * kPanel),
             .row_stride = row,
             .point_stride = kPanel};

  for (int i = 0; i < group_size_; ++i) {
    for (int y = 0; y < board.height; y += kTileSide) {
      for (int x = 0; x < board.width; x += kTileSide) {
        tiles_.push_back({.offset = (i * whole) + (y * row) + (x * kPanel),
                          .rows = std::min(kTileSide, board.height - y),
                          .columns = std::min(kTileSide, board.width - x)});
      }
    }
  }
}

}  // namespace spar::net::cpu
