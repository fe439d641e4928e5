#ifndef SPAR_TESTS_GPU_ON_GPU_H_
#define SPAR_TESTS_GPU_ON_GPU_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <thread>

#include "absl/synchronization/notification.h"
#include "base/core_budget.h"
#include "gtest/gtest.h"
#include "net/backends/torch/devices.h"
#include "tests/support/simulated_gpu.h"
#include "tests/support/status.h"

namespace spar::net {

// As LibTorch words them.
inline constexpr const char* kOutOfMemory =
    "CUDA out of memory. Tried to allocate 2.00 GiB.";
inline constexpr const char* kGpuLost =
    "CUDA error: unspecified launch failure\nFor debugging consider passing "
    "CUDA_LAUNCH_BLOCKING=1";

class OnGpu : public testing::Test {
 protected:
  ~OnGpu() override {
    Mend();
    gpu.skips_graphs = false;
    gpu.on_wait = [] {};
  }

  void Fail(const char* error) {
    gpu.error = error;
    gpu.plays_left = 0;
  }
  void Mend() { gpu.plays_left = std::numeric_limits<int64_t>::max(); }

  static int64_t Graphs() { return Must(UsageOf("cuda")).graphs; }

  // Whether another thread gets the only core while `work` waits for the GPU.
  bool LendsItsCore(const std::function<void()>& work) {
    CoreBudget budget(1);
    absl::Notification other_ran;
    bool lent = false;
    gpu.on_wait = [&] {
      lent = other_ran.WaitForNotificationWithTimeout(absl::Seconds(30));
    };
    std::jthread other;
    const CoreBudget::Lease core(budget, CoreBudget::Priority::kUrgent);
    other = std::jthread([&] {
      const CoreBudget::Lease same(budget, CoreBudget::Priority::kBackground);
      other_ran.Notify();
    });
    work();
    return lent;
  }

  SimulatedGpu& gpu = SimulatedGpu::Get();
};

}  // namespace spar::net

#endif  // SPAR_TESTS_GPU_ON_GPU_H_
