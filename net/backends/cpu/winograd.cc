#include "net/backends/cpu/winograd.h"

#include <algorithm>
#include <array>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/backends/cpu/winograd.cc"
#include "hwy/foreach_target.h"  // Must come before the other vector headers.
#include "hwy/highway.h"
#include "net/backends/cpu/multiply-inl.h"
#include "net/backends/cpu/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

// The elements that one panel of a strip takes at one position.
constexpr std::ptrdiff_t kBlock = kStrip * kPanel;
// For the last few tiles, of which 19 lines leave 4 from strips of 9.
constexpr size_t kShortStrip = kStrip > 6 ? 4 : 3;

template <typename P>
using Line = std::array<P, kPatchSide>;

template <typename T>
HWY_INLINE Line<Panel<T>> LoadLine(const T* from, std::ptrdiff_t stride) {
  using P = Panel<T>;
  return {P::Load(from), P::Load(from + stride), P::Load(from + (2 * stride)),
          P::Load(from + (3 * stride)), P::Load(from + (4 * stride))};
}

template <typename T, size_t kSize>
HWY_INLINE void StoreLine(const std::array<Panel<T>, kSize>& line, T* to,
                          std::ptrdiff_t stride) {
  SPAR_UNROLL
  for (size_t i = 0; i < kSize; ++i) line[i].Store(to + (i * stride));
}

// The rows are (2 -1 -2 1 0), (0 -2 -1 1 0), (0 2 -3 1 0), (0 -1 0 1 0) and
// (0 2 -1 -2 1).
template <typename P>
HWY_INLINE Line<P> TransformInputs(const Line<P>& d) {
  const P odd = d[3] - d[1];
  const P even = d[0] - d[2];
  const P step = d[1] - d[2];
  return {even + even + odd, odd - (d[1] + d[2]), (odd + step) + (step + step),
          odd, (d[4] - d[2]) - (odd + odd)};
}

// The rows are (1 1 1 1 0), (0 1 -1 2 0) and (0 1 1 4 1).
template <typename P>
HWY_INLINE std::array<P, kTileSide> TransformProducts(const Line<P>& m) {
  const P sum = m[1] + m[2];
  const P twice = m[3] + m[3];
  return {m[0] + sum + m[3], (m[1] - m[2]) + twice,
          (sum + m[4]) + (twice + twice)};
}

// Writes `patches` by strip, position, panel, tile and channel.
template <typename T>
HWY_NOINLINE void TransformPatches(FeatureMap<T> map, int panels,
                                   std::span<const Tile> tiles, T* patches) {
  const std::ptrdiff_t row = map.layout.row_stride;
  const std::ptrdiff_t position = panels * kBlock;
  HWY_ALIGN std::array<T, kPositions * kPanel> half;
  for (size_t i = 0; i < tiles.size(); ++i) {
    const T* from = map.data + tiles[i].offset - row - kPanel;
    T* to =
        patches + (i / kStrip * kPositions * position) + (i % kStrip * kPanel);
    for (int panel = 0; panel < panels; ++panel) {
      SPAR_UNROLL
      for (int y = 0; y < kPatchSide; ++y) {
        StoreLine(TransformInputs(LoadLine(from + (y * row), kPanel)),
                  &half[y * kPanel], kPatchSide * kPanel);
      }
      SPAR_UNROLL
      for (int x = 0; x < kPatchSide; ++x) {
        StoreLine(
            TransformInputs(LoadLine(&half[kPanel * kPatchSide * x], kPanel)),
            to + (x * position), kPatchSide * position);
      }
      from += map.layout.panel_stride;
      to += kBlock;
    }
  }
}

// Calls `finish` with the offset and the sums of each point of a strip's tiles.
template <typename S>
HWY_INLINE void TransformTiles(S* products, std::span<const Tile> tiles,
                               std::ptrdiff_t row_stride, const auto& finish) {
  constexpr std::ptrdiff_t kRow = kPatchSide * kBlock;
  for (const Tile tile : tiles) {
    SPAR_UNROLL
    for (int x = 0; x < kPatchSide; ++x) {
      S* column = products + (x * kBlock);
      StoreLine(TransformProducts(LoadLine(column, kRow)), column, kRow);
    }
    for (int y = 0; y < tile.rows; ++y) {
      const auto sums =
          TransformProducts(LoadLine(products + (y * kRow), kBlock));
      SPAR_UNROLL
      for (int x = 0; x < kTileSide; ++x) {
        if (x < tile.columns)
          finish(tile.offset + (y * row_stride) + (x * kPanel),
                 ToFloats(sums[x]));
      }
    }
    products += kPanel;
  }
}

// Takes one panel of a strip from its products to wherever the output goes.
template <typename T>
HWY_NOINLINE void FinishTiles(const Convolution<T>& job, int channel,
                              std::span<const Tile> tiles, Sum<T>* products) {
  const std::ptrdiff_t row = job.trunk.layout.row_stride;
  const Floats unit = Floats::Load(&job.layer.unit[channel]);
  if (job.output == Layer::Output::kRaw) {
    float* raw = job.raw.At(0, 0, channel);
    TransformTiles(products, tiles, row,
                   [&](std::ptrdiff_t at, const Floats& x)
                       HWY_ATTR { (x * unit).Store(raw + at); });
    return;
  }
  T* next = job.activations.At(0, 0, channel);
  const Floats scale = Floats::Load(&job.next_norm.scale[channel]);
  const Floats shift = Floats::Load(&job.next_norm.shift[channel]);
  if (job.output == Layer::Output::kActivated) {
    const Floats both = unit * scale;
    TransformTiles(products, tiles, row,
                   [&](std::ptrdiff_t at, const Floats& x) HWY_ATTR {
                     StoreActivation(MulAdd(x, both, shift), next + at);
                   });
    return;
  }
  float* trunk = job.trunk.At(0, 0, channel);
  TransformTiles(products, tiles, row,
                 [&](std::ptrdiff_t at, const Floats& x) HWY_ATTR {
                   const Floats sum = MulAdd(x, unit, Floats::Load(trunk + at));
                   sum.Store(trunk + at);
                   StoreActivation(MulAdd(sum, scale, shift), next + at);
                 });
}

// Works out kPanels panels of outputs, from `channel` on.
template <size_t kPanels, typename T>
void ConvolvePanels(const Convolution<T>& job, int channel,
                    std::span<const Tile> tiles, const T* patches) {
  constexpr std::ptrdiff_t kProducts = kPositions * kBlock;
  const int inputs = job.layer.norm.channels();
  const size_t each = size_t{kPositions} * inputs;  // For a tile, or an output.
  const T* weights = &job.layer.weights[channel * each];
  HWY_ALIGN std::array<Sum<T>, kPanels * kProducts> products;
  for (size_t first = 0; first < tiles.size(); first += kStrip) {
    const size_t rows = std::min<size_t>(kStrip, tiles.size() - first);
    const Strip<T> strip{patches + (first * each), kBlock,
                         static_cast<int>(inputs / kPanel), kPositions};
    if (rows > kShortStrip) {
      Multiply<kStrip, kPanels>(strip, weights, products.data());
    } else {
      Multiply<kShortStrip, kPanels>(strip, weights, products.data());
    }
    for (size_t panel = 0; panel < kPanels; ++panel) {
      FinishTiles(job, channel + (panel * kPanel), tiles.subspan(first, rows),
                  &products[panel * kProducts]);
    }
  }
}

template <typename T>
void Convolve3x3(const Convolution<T>& job, std::span<const Tile> tiles,
                 T* patches) {
  TransformPatches(job.activations, job.layer.norm.channels() / kPanel, tiles,
                   patches);
  const int outputs = job.layer.unit.size();
  int channel = 0;
  for (; outputs - channel >= kMostPanels * kPanel;
       channel += kMostPanels * kPanel)
    ConvolvePanels<kMostPanels>(job, channel, tiles, patches);
  if (channel < outputs) ConvolvePanels<1>(job, channel, tiles, patches);
}

// Runs over the borders between rows too, which costs less than skipping them.
template <typename T>
void Convolve1x1(const Convolution<T>& job, int boards) {
  const Layout& layout = job.raw.layout;
  const int inputs = job.layer.norm.channels();
  const std::ptrdiff_t length =
      ((layout.height - 1) * layout.row_stride) + (layout.width * kPanel);
  HWY_ALIGN std::array<Sum<T>, kBlock> products;
  for (int channel = 0; channel < std::ssize(job.layer.unit);
       channel += kPanel) {
    const T* weights =
        &job.layer.weights[static_cast<size_t>(channel) * inputs];
    const Floats unit = Floats::Load(&job.layer.unit[channel]);
    for (int board = 0; board < boards; ++board) {
      const T* from = job.activations.Board(board).data;
      float* to = job.raw.Board(board).At(0, 0, channel);
      for (std::ptrdiff_t at = 0; at < length; at += kBlock) {
        const Strip<T> strip{from + at, layout.panel_stride,
                             static_cast<int>(inputs / kPanel), 1};
        Multiply<kStrip>(strip, weights, products.data());
        SPAR_UNROLL
        for (int i = 0; i < kBlock; i += kPanel)
          (ToFloats(Panel<Sum<T>>::Load(&products[i])) * unit)
              .Store(to + at + i);
      }
    }
  }
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::cpu {

template <typename T>
void Convolve3x3(const Convolution<T>& convolution, std::span<const Tile> tiles,
                 T* patches) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Convolve3x3<T>)(convolution, tiles,
                                                    patches);
}

template <typename T>
void Convolve1x1(const Convolution<T>& convolution, int boards) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Convolve1x1<T>)(convolution, boards);
}

template void Convolve3x3(const Convolution<float>&, std::span<const Tile>,
                          float*);
template void Convolve3x3(const Convolution<int16_t>&, std::span<const Tile>,
                          int16_t*);
template void Convolve1x1(const Convolution<float>&, int);
template void Convolve1x1(const Convolution<int16_t>&, int);

}  // namespace spar::net::cpu
#endif  // HWY_ONCE
