#include <set>

#include "gtest/gtest.h"
#include "rpc/retrying_client.h"

namespace spar::rpc {
namespace {

TEST(Backoff, GrowsToItsLimitAndDiffersFromWorkerToWorker) {
  std::set<int64_t> tenths;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Backoff backoff(seed);
    EXPECT_LE(backoff.AfterOutage(), absl::Milliseconds(75));
    for (int i = 0; i < 20; ++i) backoff.AfterOutage();
    const absl::Duration pause = backoff.AfterOutage();
    EXPECT_GE(pause, absl::Seconds(1));
    EXPECT_LE(pause, absl::Seconds(3));
    tenths.insert(pause / absl::Milliseconds(100));
    EXPECT_GE(Backoff(seed).AfterPushBack(), absl::Milliseconds(500));
  }
  EXPECT_EQ(tenths.size(), 20);
}

}  // namespace
}  // namespace spar::rpc
