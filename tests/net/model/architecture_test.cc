#include "net/model/architecture.h"

#include "gtest/gtest.h"

namespace spar::net {
namespace {

TEST(EvaluationFlops, AreTwoForEachProductOfAnMlp) {
  EXPECT_EQ(EvaluationFlops({.blocks = 2, .channels = 32, .value_hidden = 16},
                            {.globals = 10, .outcomes = 6}),
            2 * ((10 * 32) + (32 * 16) + (16 * 6)));
}

TEST(EvaluationFlops, CountABlocksTwoConvolutionsAtEveryPoint) {
  Encoding board = {
      .planes = 3, .globals = 1, .policy_planes = 1, .outcomes = 2};
  board.height = board.width = 9;
  EXPECT_EQ(EvaluationFlops({.blocks = 5, .channels = 32}, board) -
                EvaluationFlops({.blocks = 4, .channels = 32}, board),
            2 * 2 * 9 * 32 * 32 * 81);
}

}  // namespace
}  // namespace spar::net
