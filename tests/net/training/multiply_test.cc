#include "net/training/backprop/multiply.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/random.h"

namespace spar::net::backprop {
namespace {

// Small whole numbers, whose products and sums are exact.
Buffer Filled(int rows, int columns, Random& random) {
  Buffer buffer(rows, columns);
  for (int i = 0; i < rows * columns; ++i) buffer.data[i] = random.Below(9) - 4;
  return buffer;
}

TEST(Multiply, GivesTheSumsOfProductsAndLeavesOtherColumnsAlone) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool transposed, bool add, bool gap) {
    Random random(seed);
    const int rows = 1 + random.Below(20);
    const int terms = random.Below(2) == 0 ? 32 : random.Below(20);
    const int columns = random.Below(3) == 0 ? 1 : 1 + random.Below(70);
    const Buffer a =
        transposed ? Filled(terms, rows, random) : Filled(rows, terms, random);
    const Buffer b = Filled(terms, columns, random);
    const Buffer before = Filled(rows, columns + (gap ? 3 : 0), random);
    const Buffer after(rows, before.columns);
    Copy(before, after);

    (transposed ? MultiplyTransposed : Multiply)(
        a, b, after.Columns(0, columns), add ? Write::kAdd : Write::kReplace);

    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < after.columns; ++j) {
        float expected = add || j >= columns ? before[i][j] : 0;
        for (int k = 0; k < terms && j < columns; ++k)
          expected += (transposed ? a[k][i] : a[i][k]) * b[k][j];
        RC_ASSERT(after[i][j] == expected);
      }
    }
  }));
}

}  // namespace
}  // namespace spar::net::backprop
