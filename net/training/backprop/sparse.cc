#include "net/training/backprop/sparse.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/training/backprop/sparse.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "net/training/backprop/columns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::backprop::HWY_NAMESPACE {
namespace {

constexpr int kRows = SparseMatrix::kBandRows;

// The rows of a band, from a column on. The last row of a matrix stands in for
// any beyond it.
HWY_INLINE std::array<float*, kRows> BandAt(const Matrix& matrix, int row,
                                            int column = 0) {
  std::array<float*, kRows> rows;
#pragma GCC unroll 3
  for (int i = 0; i < kRows; ++i)
    rows[i] = matrix[std::min(row + i, matrix.rows - 1)] + column;
  return rows;
}

// Calls visit(first column, columns) for each vector of a row.
HWY_INLINE void ForEachVector(int columns, const auto& visit) {
  int column = 0;
  for (; column + kLanes <= columns; column += kLanes)
    visit(column, Whole<1>());
  if (column < columns)
    visit(column, Partial{static_cast<size_t>(columns - column)});
}

// The same for strips, as wide as will stay in registers.
HWY_INLINE void ForEachStrip(int columns, const auto& visit) {
  int column = 0;
  const auto strips = [&](auto strip) HWY_ATTR {
    for (; column + (strip.kVectors * kLanes) <= columns;
         column += strip.kVectors * kLanes)
      visit(column, strip);
  };
  if constexpr (HWY_REGISTERS >= 32) strips(Whole<8>());
  strips(Whole<4>());
  strips(Whole<2>());
  for (; column < columns; column += kLanes)
    visit(column,
          Partial{static_cast<size_t>(std::min(columns - column, kLanes))});
}

// May write a vector past the end of the list.
void ListNonzeros(const Matrix matrix, int32_t* starts, int32_t* columns) {
  const hn::RebindToSigned<Tag> integers;
  size_t count = 0;
  for (int row = 0; row < matrix.rows; row += kRows) {
    *starts++ = static_cast<int32_t>(count);
    const std::array<float*, kRows> rows = BandAt(matrix, row);
    ForEachVector(matrix.columns, [&](int column, auto part) HWY_ATTR {
      Vector any = hn::Zero(Tag());
#pragma GCC unroll 3
      for (const float* values : rows)
        any = hn::Or(any, part.Load(values + column));
      const auto nonzero = hn::Not(hn::Eq(any, hn::Zero(Tag())));
      count += hn::CompressStore(
          hn::Add(hn::Iota(integers, 0), hn::Set(integers, column)),
          hn::RebindMask(integers, nonzero), integers, columns + count);
    });
  }
  *starts = static_cast<int32_t>(count);
}

template <typename Columns>
HWY_NOINLINE void MultiplyStrip(const SparseMatrix& a, const Matrix b,
                                const Matrix product, const Finish finish,
                                int first, Columns columns) {
  constexpr int kVectors = Columns::kVectors;
  std::array<Vector, kVectors> base;
#pragma GCC unroll 8
  for (int i = 0; i < kVectors; ++i) {
    base[i] = finish.bias == nullptr
                  ? hn::Zero(Tag())
                  : columns.Load(finish.bias + first + (i * kLanes));
  }
  const float* const factors = b.data + first;
  for (int row = 0; row < product.rows; row += kRows) {
    const std::array<float*, kRows> values = BandAt(a.matrix(), row);
    Vector sums[kRows * kVectors];
#pragma GCC unroll 24
    for (Vector& sum : sums) sum = hn::Zero(Tag());
    for (const ptrdiff_t term : a.ColumnsOf(row / kRows)) {
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        const Vector factor =
            columns.Load(factors + (term * b.stride) + (i * kLanes));
#pragma GCC unroll 3
        for (int j = 0; j < kRows; ++j) {
          Vector& sum = sums[(j * kVectors) + i];
          sum = hn::MulAdd(hn::Set(Tag(), values[j][term]), factor, sum);
        }
      }
    }
#pragma GCC unroll 24
    for (int k = 0; k < kRows * kVectors; ++k) {
      const int i = k % kVectors;
      if (row + (k / kVectors) >= product.rows) break;
      const Vector value = hn::Add(sums[k], base[i]);
      if (finish.running) base[i] = value;
      // Unlike Max, this passes a NaN on.
      const auto cut = hn::And(hn::SetMask(Tag(), finish.rectified),
                               hn::Lt(value, hn::Zero(Tag())));
      columns.Store(hn::IfThenZeroElse(cut, value),
                    product[row + (k / kVectors)] + first + (i * kLanes));
    }
  }
}

void MultiplySparse(const SparseMatrix& a, const Matrix& b,
                    const Matrix& product, const Finish& finish) {
  ForEachStrip(product.columns, [&](int first, auto columns) HWY_ATTR {
    MultiplyStrip(a, b, product, finish, first, columns);
  });
}

template <typename Columns>
HWY_NOINLINE void AddToStrip(const SparseMatrix& a, const Matrix b,
                             const Matrix sum, int first, Columns columns) {
  constexpr int kVectors = Columns::kVectors;
  for (int row = 0; row < b.rows; row += kRows) {
    const std::array<float*, kRows> values = BandAt(a.matrix(), row);
    Vector factors[kRows * kVectors];
#pragma GCC unroll 24
    for (int k = 0; k < kRows * kVectors; ++k) {
      const int from = row + (k / kVectors);
      factors[k] = from < b.rows
                       ? columns.Load(b[from] + first + (k % kVectors * kLanes))
                       : hn::Zero(Tag());
    }
    for (const ptrdiff_t term : a.ColumnsOf(row / kRows)) {
      Vector band[kRows];
#pragma GCC unroll 3
      for (int j = 0; j < kRows; ++j) band[j] = hn::Set(Tag(), values[j][term]);
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        float* const place = sum[term] + first + (i * kLanes);
        Vector total = columns.Load(place);
#pragma GCC unroll 3
        for (int j = 0; j < kRows; ++j)
          total = hn::MulAdd(band[j], factors[(j * kVectors) + i], total);
        columns.Store(total, place);
      }
    }
  }
}

void AddTransposedProduct(const SparseMatrix& a, const Matrix& b,
                          const Matrix& sum) {
  ForEachStrip(sum.columns, [&](int first, auto columns) HWY_ATTR {
    AddToStrip(a, b, sum, first, columns);
  });
}

void Differences(const Matrix from, const Matrix to) {
  std::ranges::copy(from.Row(0), to[0]);
  for (int row = 1; row < from.rows; ++row) {
    ForEachVector(from.columns, [&](int column, auto part) HWY_ATTR {
      part.Store(hn::Sub(part.Load(from[row] + column),
                         part.Load(from[row - 1] + column)),
                 to[row] + column);
    });
  }
}

void AddRows(const Matrix matrix, float* sum) {
  for (int row = 0; row < matrix.rows; ++row) {
    ForEachVector(matrix.columns, [&](int column, auto part) HWY_ATTR {
      part.Store(
          hn::Add(part.Load(sum + column), part.Load(matrix[row] + column)),
          sum + column);
    });
  }
}

void GateByActivations(const Matrix activations, const Matrix gradient) {
  for (int row = 0; row < gradient.rows; ++row) {
    ForEachVector(gradient.columns, [&](int column, auto part) HWY_ATTR {
      const auto active =
          hn::Gt(part.Load(activations[row] + column), hn::Zero(Tag()));
      part.Store(hn::IfThenElseZero(active, part.Load(gradient[row] + column)),
                 gradient[row] + column);
    });
  }
}

}  // namespace
}  // namespace spar::net::backprop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::backprop {
namespace {

constexpr int kWidestVector = 16;  // Also the floats in a cache line.

}  // namespace

void SparseMatrix::Assign(const Matrix& matrix) {
  matrix_ = matrix;
  const size_t bands = (matrix.rows + kBandRows - 1) / kBandRows;
  starts_.resize(bands + 1);
  const size_t most = (bands * matrix.columns) + kWidestVector;
  if (columns_.size() < most) columns_.resize(most);
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(ListNonzeros)(matrix, starts_.data(),
                                                  columns_.data());
}

Buffer NewSparseFactor(int rows, int columns) {
  const int lines = (columns + kWidestVector - 1) / kWidestVector;
  Buffer buffer(rows, (lines | 1) * kWidestVector);
  buffer.columns = columns;
  return buffer;
}

void Multiply(const SparseMatrix& a, const Matrix& b, const Matrix& product,
              const Finish& finish) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(MultiplySparse)(a, b, product, finish);
}

void AddTransposedProduct(const SparseMatrix& a, const Matrix& b,
                          const Matrix& sum) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(AddTransposedProduct)(a, b, sum);
}

Matrix FlattenInputs(const Encoding& encoding,
                     std::span<const PointBits> points,
                     std::span<const float> globals, const Matrix& room) {
  if (!encoding.has_board()) return ViewOf(globals, encoding.globals);
  const Matrix rows =
      room.Rows(0, static_cast<int>(points.size()) / encoding.points());
  auto bits = points.begin();
  for (int row = 0; row < rows.rows; ++row) {
    std::ranges::fill(rows.Row(row), 0.0F);
    float* input = rows[row];
    for (int point = 0; point < encoding.points(); ++point) {
      for (PointBits left = *bits++; left != 0; left &= left - 1)
        input[std::countr_zero(left)] = 1;
      input += encoding.planes;
    }
    std::ranges::copy(globals.subspan(row * encoding.globals, encoding.globals),
                      input);
  }
  return rows;
}

void Differences(const Matrix& from, const Matrix& to) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Differences)(from, to);
}

void AddRows(const Matrix& matrix, float* sum) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(AddRows)(matrix, sum);
}

void GateByActivations(const Matrix& activations, const Matrix& gradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(GateByActivations)(activations, gradient);
}

}  // namespace spar::net::backprop
#endif
