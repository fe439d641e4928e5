#include "base/cgroup.h"

#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace spar {
namespace {

TEST(Cgroup, Version2TakesTheTightestQuotaAboveTheProcessAndRoundsItUp) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/job/step\n");
  root.Write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  root.Write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  root.Write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(CgroupCoreLimit(root.path()), 3);
}

// A container sees its own group at the top, under the host's name for it.
TEST(Cgroup, Version1IsFoundInsideAContainer) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(CgroupCoreLimit(root.path()), 1);

  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CgroupCoreLimit(root.path()), std::nullopt);
}

TEST(Cgroup, TheMemoryLimitIsTheTightestAboveTheProcessInEitherVersion) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/job/step\n");
  root.Write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/job/memory.max", "8589934592\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 8589934592);

  root.Write("proc/self/cgroup", "4:memory:/job\n1:cpu:/\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes",
             "9223372036854771712\n");
  root.Write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 4096);
}

TEST(Cgroup, WithoutControlGroupsThereIsNoLimit) {
  EXPECT_EQ(CgroupCoreLimit(ScratchFolder().path()), std::nullopt);
}

}  // namespace
}  // namespace spar
