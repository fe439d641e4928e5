#include "net/training/backprop/sparse.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "base/random.h"
#include "hwy/targets.h"

namespace spar::net::backprop {
namespace {

// Small whole numbers, whose products and sums are exact. Most are zeros.
Buffer MostlyZeros(int rows, int columns, Random& random) {
  Buffer buffer = NewSparseFactor(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (float& value : buffer.Row(row))
      value = random.Below(3) == 0 ? random.Below(9) - 4 : 0;
  }
  return buffer;
}

void CheckOnEveryInstructionSet(const auto& property) {
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSSE3}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(rc::check(property)) << hwy::TargetName(target);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(SparseProduct, IsTheDenseOneWithOrWithoutDifferences) {
  CheckOnEveryInstructionSet([](uint64_t seed, bool running, bool rectified) {
    Random random(seed);
    const Buffer a =
        MostlyZeros(1 + random.Below(10), 1 + random.Below(40), random);
    const Buffer b = MostlyZeros(a.columns, 1 + random.Below(250), random);
    const Buffer bias = MostlyZeros(1, b.columns, random);
    const Buffer differences(a.rows, a.columns);
    Differences(a, differences);
    SparseMatrix sparse;
    sparse.Assign(running ? differences : a);
    const Buffer product(a.rows + 1, b.columns + 1);

    Multiply(sparse, b, product.Rows(0, a.rows).Columns(0, b.columns),
             {bias.data, running, rectified});

    for (int i = 0; i < product.rows; ++i) {
      for (int j = 0; j < product.columns; ++j) {
        const bool within = i < a.rows && j < b.columns;
        float expected = within ? bias[0][j] : 0;
        for (int k = 0; k < a.columns && within; ++k)
          expected += a[i][k] * b[k][j];
        RC_ASSERT(product[i][j] ==
                  (rectified ? std::max(expected, 0.0F) : expected));
      }
    }
  });
}

TEST(SparseProduct, AddsTheTransposedOneToASum) {
  CheckOnEveryInstructionSet([](uint64_t seed) {
    Random random(seed);
    const Buffer a =
        MostlyZeros(1 + random.Below(10), 1 + random.Below(40), random);
    const Buffer b = MostlyZeros(a.rows, 1 + random.Below(250), random);
    const Buffer before = MostlyZeros(a.columns, b.columns, random);
    const Buffer sum(a.columns, b.columns);
    Copy(before, sum);
    SparseMatrix sparse;
    sparse.Assign(a);

    AddTransposedProduct(sparse, b, sum);

    for (int i = 0; i < sum.rows; ++i) {
      for (int j = 0; j < sum.columns; ++j) {
        float expected = before[i][j];
        for (int k = 0; k < a.rows; ++k) expected += a[k][i] * b[k][j];
        RC_ASSERT(sum[i][j] == expected);
      }
    }
  });
}

}  // namespace
}  // namespace spar::net::backprop
