#include "net/training/backprop/transform.h"

#include "net/training/backprop/toom_cook.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/training/backprop/transform.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::backprop::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());

template <int Tile>
constexpr NodeTable<Tile> kPowers = Powers<Tile>();
template <int Tile>
constexpr NodeTable<Tile> kLagrange = Lagrange<Tile>();

// A sum of vectors times constants. Once its loop is unrolled, a term of 0
// costs nothing and a term of 1 no multiplication.
struct Sum {
  HWY_INLINE Sum() : value(hn::Zero(Tag())) {}

  HWY_INLINE void Add(float factor, Vector term) {
    if (factor == 0) return;
    const Vector scale = hn::Set(Tag(), factor);
    value = empty ? hn::Mul(scale, term) : hn::MulAdd(scale, term, value);
    empty = false;
  }

  Vector value;
  bool empty = true;
};

// Multiplies a line of cells by Count columns of a table, from column First.
template <const auto& Table, int First, int Count>
struct ToNodes {
  static constexpr int kRows = Table.size();
  static constexpr int kInputs = Count;
  static constexpr int kOutputs = (2 * kRows) - 1;

  static HWY_INLINE void Line(const float* from, ptrdiff_t from_step, float* to,
                              ptrdiff_t to_step) {
    Vector cells[Count];
#pragma GCC unroll 11
    for (int i = 0; i < Count; ++i, from += from_step)
      cells[i] = hn::LoadU(Tag(), from);
#pragma GCC unroll 6
    for (int row = 0; row < kRows; ++row) {
      Sum even;
      Sum odd;
#pragma GCC unroll 11
      for (int i = First; i < First + Count; ++i) {
        if (i % 2 == 0) even.Add(Table[row][i], cells[i - First]);
        if (i % 2 == 1) odd.Add(Table[row][i], cells[i - First]);
      }
      if (row > 0) {
        hn::StoreU(hn::Add(even.value, odd.value), Tag(), to);
        to += to_step;
      }
      hn::StoreU(hn::Sub(even.value, odd.value), Tag(), to);
      to += to_step;
    }
  }
};

// The transpose of ToNodes<Table, 0, Count>.
template <const auto& Table, int Count>
struct FromNodes {
  static constexpr int kRows = Table.size();
  static constexpr int kInputs = (2 * kRows) - 1;
  static constexpr int kOutputs = Count;

  static HWY_INLINE void Line(const float* from, ptrdiff_t from_step, float* to,
                              ptrdiff_t to_step) {
    Vector even[kRows];
    Vector odd[kRows];
    even[0] = odd[0] = hn::LoadU(Tag(), from);
#pragma GCC unroll 6
    for (int row = 1; row < kRows; ++row) {
      const Vector positive = hn::LoadU(Tag(), from += from_step);
      const Vector negative = hn::LoadU(Tag(), from += from_step);
      even[row] = hn::Add(positive, negative);
      odd[row] = hn::Sub(positive, negative);
    }
#pragma GCC unroll 11
    for (int i = 0; i < Count; ++i, to += to_step) {
      Sum sum;
#pragma GCC unroll 6
      for (int row = 0; row < kRows; ++row)
        sum.Add(Table[row][i], i % 2 == 0 ? even[row] : odd[row]);
      hn::StoreU(sum.value, Tag(), to);
    }
  }
};

// Transforms the rows of a square, and then its columns.
template <typename Step>
HWY_NOINLINE void BothWays(const Grid from, const Grid to, int width) {
  constexpr int kHalfRow = Step::kOutputs * kLanes;
  HWY_ALIGN float half[Step::kInputs * kHalfRow];
  for (int lane = 0; lane < width; lane += kLanes) {
    for (int y = 0; y < Step::kInputs; ++y) {
      Step::Line(from.data + (y * from.down) + lane, from.across,
                 half + (y * kHalfRow), kLanes);
    }
    for (int x = 0; x < Step::kOutputs; ++x) {
      Step::Line(half + (x * kLanes), kHalfRow,
                 to.data + (x * to.across) + lane, to.down);
    }
  }
}

template <int Tile>
void ApplyToTile(Transform transform, const Grid& from, const Grid& to,
                 int width) {
  switch (transform) {
    case Transform::kWindowToSpectrum:
      return BothWays<ToNodes<kLagrange<Tile>, 0, Tile + 2>>(from, to, width);
    case Transform::kBoardToSpectrum:
      return BothWays<ToNodes<kLagrange<Tile>, 1, Tile>>(from, to, width);
    case Transform::kTileToSpectrum:
      return BothWays<ToNodes<kPowers<Tile>, 0, Tile>>(from, to, width);
    case Transform::kKernelToSpectrum:
      return BothWays<ToNodes<kPowers<Tile>, 0, 3>>(from, to, width);
    case Transform::kSpectrumToTile:
      return BothWays<FromNodes<kPowers<Tile>, Tile>>(from, to, width);
    case Transform::kSpectrumToKernel:
      return BothWays<FromNodes<kPowers<Tile>, 3>>(from, to, width);
  }
}

void Apply(Transform transform, int tile, const Grid& from, const Grid& to,
           int width) {
  if (tile == kTileSizes[0]) {
    ApplyToTile<kTileSizes[0]>(transform, from, to, width);
  } else {
    ApplyToTile<kTileSizes[1]>(transform, from, to, width);
  }
}

}  // namespace
}  // namespace spar::net::backprop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::backprop {

void Apply(Transform transform, int tile, const Grid& from, const Grid& to,
           int width) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Apply)(transform, tile, from, to, width);
}

}  // namespace spar::net::backprop
#endif
