#include "base/task_group.h"

#include "base/clock.h"
#include "gtest/gtest.h"

namespace spar {
namespace {

absl::Status WaitForStop(const std::stop_token& stop) {
  SleepFor(absl::InfiniteDuration(), stop);
  return absl::CancelledError("stopped");
}

TEST(RunTogether, OneFailureStopsTheRestAndIsReturned) {
  const Task fail = [](const auto&) { return absl::DataLossError("torn"); };
  EXPECT_EQ(RunTogether({WaitForStop, fail, WaitForStop}, {}),
            absl::DataLossError("torn"));
}

TEST(RunTogether, AStopFromOutsideIsNoError) {
  std::stop_source source;
  const Task interrupt = [&source](const auto&) {
    source.request_stop();
    return absl::OkStatus();
  };
  EXPECT_EQ(RunTogether({WaitForStop, interrupt}, source.get_token()),
            absl::OkStatus());
}

}  // namespace
}  // namespace spar
