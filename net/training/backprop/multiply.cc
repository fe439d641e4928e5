#include "net/training/backprop/multiply.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/training/backprop/multiply.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "net/training/backprop/columns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::backprop::HWY_NAMESPACE {
namespace {

struct Operands {
  const float* a;
  ptrdiff_t a_row;   // The step in `a` from one row of the product to the next,
  ptrdiff_t a_term;  // and from one term of a sum to the next.
  Matrix b;
  Matrix product;
  Write write;
};

// Works out a block of the product in registers.
template <int Rows, typename Columns>
HWY_INLINE void Block(const Operands& operands, int row, int column,
                      Columns columns) {
  constexpr int kVectors = Columns::kVectors;
  const auto [first_a, a_row, a_term, all_b, product, write] = operands;
  float* const out = product[row] + column;
  const auto place = [&](int i) {
    return out + (i / kVectors * product.stride) + (i % kVectors * kLanes);
  };

  Vector sums[Rows * kVectors];
#pragma GCC unroll 24
  for (int i = 0; i < Rows * kVectors; ++i)
    sums[i] = write == Write::kAdd ? columns.Load(place(i)) : hn::Zero(Tag());

  const float* a = first_a + (row * a_row);
  const float* b = all_b.data + column;
  for (int left = all_b.rows; left > 0;
       --left, a += a_term, b += all_b.stride) {
#pragma GCC unroll 24
    for (int i = 0; i < Rows * kVectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(Tag(), a[i / kVectors * a_row]),
                           columns.Load(b + (i % kVectors * kLanes)), sums[i]);
    }
  }

#pragma GCC unroll 24
  for (int i = 0; i < Rows * kVectors; ++i) columns.Store(sums[i], place(i));
}

template <typename Columns>
HWY_NOINLINE void Strip(const Operands& operands, int column, Columns columns) {
  const int rows = operands.product.rows;
  int row = 0;
  // Eight rows go faster as four and four than as six and two.
  for (; rows - row >= 6 && rows - row != 8; row += 6)
    Block<6>(operands, row, column, columns);
  for (; rows - row >= 4; row += 4) Block<4>(operands, row, column, columns);
  for (; row < rows; ++row) Block<1>(operands, row, column, columns);
}

void Product(const Operands& operands) {
  const int columns = operands.product.columns;
  int column = 0;
  // With 32 registers, wider strips load less for each product.
  if constexpr (kLanes == 16) {
    for (; columns - column >= 4 * kLanes && columns - column != 6 * kLanes;
         column += 4 * kLanes)
      Strip(operands, column, Whole<4>());
    for (; columns - column >= 3 * kLanes; column += 3 * kLanes)
      Strip(operands, column, Whole<3>());
  }
  for (; columns - column >= 2 * kLanes; column += 2 * kLanes)
    Strip(operands, column, Whole<2>());
  for (; column < columns; column += kLanes) {
    const size_t count = std::min(columns - column, kLanes);
    Strip(operands, column, Partial{count});
  }
}

// One contiguous column, which would leave all lanes but one idle.
bool IsVector(const Matrix& matrix) {
  return matrix.columns == 1 && matrix.stride == 1;
}

void Dots(const Matrix a, const float* b, const Matrix product) {
  for (int row = 0; row < product.rows; ++row) {
    Vector sum = hn::Zero(Tag());
    for (int i = 0; i < a.columns; i += kLanes) {
      sum = hn::MulAdd(hn::LoadU(Tag(), a[row] + i), hn::LoadU(Tag(), b + i),
                       sum);
    }
    *product[row] = hn::ReduceSum(Tag(), sum);
  }
}

void Multiply(const Matrix& a, const Matrix& b, const Matrix& product,
              Write write) {
  if (IsVector(b) && a.columns % kLanes == 0 && write == Write::kReplace) {
    Dots(a, b.data, product);
  } else {
    Product({a.data, a.stride, 1, b, product, write});
  }
}

void MultiplyTransposed(const Matrix& a, const Matrix& b, const Matrix& product,
                        Write write) {
  if (IsVector(product)) {
    Product({b.data, 1, b.stride, a, {product.data, 1, product.rows}, write});
  } else {
    Product({a.data, 1, a.stride, b, product, write});
  }
}

}  // namespace
}  // namespace spar::net::backprop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::backprop {

void Multiply(const Matrix& a, const Matrix& b, const Matrix& product,
              Write write) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Multiply)(a, b, product, write);
}

void MultiplyTransposed(const Matrix& a, const Matrix& b, const Matrix& product,
                        Write write) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(MultiplyTransposed)(a, b, product, write);
}

}  // namespace spar::net::backprop
#endif
