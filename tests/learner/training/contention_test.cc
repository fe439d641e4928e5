#include "learner/training/contention.h"

#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace spar::learner {
namespace {

TEST(Contention, IsTheLatestTimeWantedOverTheTimeHad) {
  const ScratchFolder scratch;
  Contention contention(scratch / "schedstat");
  EXPECT_EQ(contention.Measure(), 1);
  scratch.Write("schedstat", "9000000000 100000000 5\n");
  EXPECT_EQ(contention.Measure(), 1);
  scratch.Write("schedstat", "9100000000 3200000000 9\n");
  EXPECT_EQ(contention.Measure(), 32);
  scratch.Write("schedstat",
                "9101000000 3200000000 9\n");  // Too little to go by.
  EXPECT_EQ(contention.Measure(), 32);
}

}  // namespace
}  // namespace spar::learner
