#ifndef SPAR_NET_BACKENDS_CPU_FEATURE_MAP_H_
#define SPAR_NET_BACKENDS_CPU_FEATURE_MAP_H_

#include <cstddef>

#include "net/model/architecture.h"

namespace spar::net::cpu {

// Channels are handled a panel at a time: one, two or four vectors of floats.
inline constexpr std::ptrdiff_t kPanel = kChannelMultiple;

// Where the points and panels of a group of boards lie, counted in elements.
struct Layout {
  int height = 0;
  int width = 0;
  std::ptrdiff_t board_stride = 0;
  std::ptrdiff_t panel_stride = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t point_stride = 0;
};

// A view of a layer's channels on a group of boards, from the first board on.
template <typename T>
struct FeatureMap {
  T* data = nullptr;
  Layout layout;

  FeatureMap Board(int board) const {
    return {data + (board * layout.board_stride), layout};
  }

  // `channel` is a multiple of kPanel, here and below.
  FeatureMap From(int channel) const { return {At(0, 0, channel), layout}; }

  T* At(int row, int column, int channel) const {
    return data + (row * layout.row_stride) + (column * layout.point_stride) +
           (channel / kPanel * layout.panel_stride);
  }
};

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_FEATURE_MAP_H_
