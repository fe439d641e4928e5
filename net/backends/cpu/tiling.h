#ifndef SPAR_NET_BACKENDS_CPU_TILING_H_
#define SPAR_NET_BACKENDS_CPU_TILING_H_

#include <cstddef>
#include <span>
#include <vector>

#include "base/encoding.h"
#include "net/backends/cpu/feature_map.h"

namespace spar::net::cpu {

// Winograd's F(3x3, 3x3) makes a tile of 3x3 outputs from a patch of 5x5
// inputs, with one product for each of the patch's 25 positions.
inline constexpr int kTileSide = 3;
inline constexpr int kPatchSide = 5;
inline constexpr int kPositions = kPatchSide * kPatchSide;

// The most tiles, or points, that any instruction set multiplies at once.
inline constexpr int kMaxStrip = 9;

struct Tile {
  std::ptrdiff_t offset;  // Of its top left point, from the first board's.
  int rows;               // That are on the board.
  int columns;
};

// Covers a group of boards with tiles. Each panel of channels is a picture of
// its own, in which the boards lie one below the other with a border of zeros.
class Tiling {
 public:
  explicit Tiling(const Encoding& board);

  int group_size() const { return group_size_; }
  const Layout& layout() const { return layout_; }

  std::span<const Tile> tiles(int boards) const {
    return std::span(tiles_).first(tiles_.size() / group_size_ * boards);
  }

  // The elements that a buffer needs.
  size_t MapSize(int channels) const {
    return channels / kPanel * layout_.panel_stride;
  }

  template <typename T>
  FeatureMap<T> Map(T* buffer) const {
    return {buffer + layout_.row_stride + layout_.point_stride, layout_};
  }

 private:
  int group_size_;
  Layout layout_;
  std::vector<Tile> tiles_;
};

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_TILING_H_
