#include "net/training/backprop/pointwise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/training/backprop/pointwise.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::backprop::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vector Get(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void Put(Vector value, float* to) { hn::StoreU(value, Tag(), to); }
HWY_INLINE void AddTo(Vector value, float* to) {
  Put(hn::Add(Get(to), value), to);
}

struct Pair {
  Vector first;
  Vector second;
};

HWY_INLINE Pair Plus(Pair a, Pair b) {
  return {hn::Add(a.first, b.first), hn::Add(a.second, b.second)};
}

// Merges the terms of all the rows, three at a time to hide the latency.
template <typename Term, typename Merge>
HWY_INLINE Pair Reduce(int rows, Term term, Merge merge) {
  Pair total{hn::Zero(Tag()), hn::Zero(Tag())};
  int row = 0;
  for (; row + 3 <= rows; row += 3)
    total = merge(total, merge(merge(term(row), term(row + 1)), term(row + 2)));
  for (; row < rows; ++row) total = merge(total, term(row));
  return total;
}

void Add(Matrix from, Matrix to) {
  for (int row = 0; row < to.rows; ++row) {
    for (int c = 0; c < to.columns; c += kLanes)
      AddTo(Get(from[row] + c), to[row] + c);
  }
}

void AddMoments(Matrix x, float* sum, float* squares) {
  for (int c = 0; c < x.columns; c += kLanes) {
    const auto term = [&](int row) HWY_ATTR {
      const Vector value = Get(x[row] + c);
      return Pair{value, hn::Mul(value, value)};
    };
    const Pair total = Reduce(x.rows, term, Plus);
    AddTo(total.first, sum + c);
    AddTo(total.second, squares + c);
  }
}

void Activate(Matrix x, const float* gain, const float* offset, Matrix out) {
  for (int row = 0; row < x.rows; ++row) {
    for (int c = 0; c < x.columns; c += kLanes) {
      const Vector value =
          hn::MulAdd(Get(x[row] + c), Get(gain + c), Get(offset + c));
      Put(hn::Max(value, hn::Zero(Tag())), out[row] + c);
    }
  }
}

void Gate(Matrix x, const float* gain, const float* offset, Matrix gradient,
          float* sum, float* product) {
  for (int c = 0; c < x.columns; c += kLanes) {
    const Pair affine{Get(gain + c), Get(offset + c)};
    const auto term = [&](int row) HWY_ATTR {
      const Vector value = Get(x[row] + c);
      const auto open = hn::Gt(hn::MulAdd(value, affine.first, affine.second),
                               hn::Zero(Tag()));
      const Vector passed = hn::IfThenElseZero(open, Get(gradient[row] + c));
      Put(passed, gradient[row] + c);
      return Pair{passed, hn::Mul(passed, value)};
    };
    const Pair total = Reduce(x.rows, term, Plus);
    AddTo(total.first, sum + c);
    AddTo(total.second, product + c);
  }
}

void Propagate(Matrix x, Matrix gradient, const float* gain, const float* slope,
               const float* shift, Matrix out, Write write) {
  for (int row = 0; row < x.rows; ++row) {
    for (int c = 0; c < x.columns; c += kLanes) {
      Vector value =
          hn::MulAdd(Get(x[row] + c), Get(slope + c), Get(shift + c));
      value = hn::MulAdd(Get(gradient[row] + c), Get(gain + c), value);
      if (write == Write::kAdd) value = hn::Add(value, Get(out[row] + c));
      Put(value, out[row] + c);
    }
  }
}

void SumPoints(Matrix x, float* sum) {
  for (int c = 0; c < x.columns; c += kLanes) {
    const auto term = [&](int row) HWY_ATTR {
      return Pair{Get(x[row] + c), hn::Zero(Tag())};
    };
    Put(Reduce(x.rows, term, Plus).first, sum + c);
  }
}

void Pool(Matrix x, float* sum, float* max) {
  for (int c = 0; c < x.columns; c += kLanes) {
    const auto term = [&](int row) HWY_ATTR {
      return Pair{Get(x[row] + c), Get(x[row] + c)};
    };
    const Pair total = Reduce(x.rows, term, [](Pair a, Pair b) HWY_ATTR {
      return Pair{hn::Add(a.first, b.first), hn::Max(a.second, b.second)};
    });
    Put(total.first, sum + c);
    Put(total.second, max + c);
  }
}

void Unpool(Matrix x, const float* sum_gradient, const float* max,
            const float* max_gradient, Matrix gradient) {
  for (int c = 0; c < x.columns; c += kLanes) {
    const Vector top = Get(max + c);
    const auto is_top = [&](int row) HWY_ATTR {
      return Pair{
          hn::IfThenElseZero(hn::Eq(Get(x[row] + c), top), hn::Set(Tag(), 1)),
          hn::Zero(Tag())};
    };
    const Vector ties = Reduce(x.rows, is_top, Plus).first;
    const Vector share = hn::Div(Get(max_gradient + c), ties);
    const Vector base = Get(sum_gradient + c);
    for (int row = 0; row < x.rows; ++row)
      Put(hn::MulAdd(is_top(row).first, share, base), gradient[row] + c);
  }
}

// Calls visit(point, the 9 runs of the table that it reads) for every point.
template <typename Visit>
HWY_INLINE void ForEachWindow(Matrix table, const int* patterns, int width,
                              Matrix board, Visit visit) {
  for (int row = 0; row < board.rows; row += width, patterns += width + 2) {
    for (int x = 0; x < width; ++x) {
      float* taps[9];
#pragma GCC unroll 9
      for (int tap = 0; tap < 9; ++tap) {
        const int pattern = patterns[(tap / 3 * (width + 2)) + x + (tap % 3)];
        taps[tap] = table[pattern] + (tap * board.columns);
      }
      visit(board[row + x], taps);
    }
  }
}

void LookUp(Matrix table, const int* patterns, int width, const float* bias,
            Matrix out) {
  ForEachWindow(table, patterns, width, out,
                [&](float* point, float* const* taps) HWY_ATTR {
                  for (int c = 0; c < out.columns; c += kLanes) {
                    Vector sum = Get(bias + c);
#pragma GCC unroll 9
                    for (int tap = 0; tap < 9; ++tap)
                      sum = hn::Add(sum, Get(taps[tap] + c));
                    Put(sum, point + c);
                  }
                });
}

void Tally(Matrix table, const int* patterns, int width, Matrix gradient) {
  ForEachWindow(table, patterns, width, gradient,
                [&](const float* point, float* const* taps) HWY_ATTR {
                  for (int c = 0; c < gradient.columns; c += kLanes) {
                    const Vector value = Get(point + c);
#pragma GCC unroll 9
                    for (int tap = 0; tap < 9; ++tap)
                      AddTo(value, taps[tap] + c);
                  }
                });
}

const Pointwise* Table() {
  static constexpr Pointwise kLoops{Add,       AddMoments, Activate, Gate,
                                    Propagate, SumPoints,  Pool,     Unpool,
                                    LookUp,    Tally};
  return &kLoops;
}

}  // namespace
}  // namespace spar::net::backprop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::backprop {

HWY_EXPORT(Table);

const Pointwise& Loops() { return *HWY_DYNAMIC_DISPATCH(Table)(); }

}  // namespace spar::net::backprop
#endif
