#include "learner/storage/run_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <thread>

#include "base/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

constexpr LockTiming kBrief = {.lease = absl::Milliseconds(150),
                               .timeout = absl::Milliseconds(300)};
constexpr LockTiming kLong = {.lease = absl::Seconds(60)};

class RunLockTest : public testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<RunLock>> Take(
      const LockTiming& timing,
      const Notify& notify = [](std::string_view) {}) {
    return RunLock::Take(folder_, notify, {}, timing);
  }

  Path LeaseOfAnotherNode() const {
    return scratch_.Write("lock.0.77.1.node7", "");
  }

  int LockForADeadNode() const {
    const int file = open(folder_.lock().c_str(), O_RDWR | O_CREAT, 0666);
    struct flock range = {};
    range.l_type = F_WRLCK;
    EXPECT_EQ(fcntl(file, F_OFD_SETLK, &range), 0);
    return file;
  }

  ScratchFolder scratch_;
  RunFolder folder_ = {scratch_.path()};
};

TEST_F(RunLockTest, ALearnerWhoseLockWeCannotSeeKeepsUsOut) {
  const Path lease = LeaseOfAnotherNode();
  const std::jthread learner([&lease](const std::stop_token& stop) {
    while (SleepFor(absl::Milliseconds(10), stop))
      std::filesystem::last_write_time(lease, std::chrono::file_clock::now());
  });
  EXPECT_TRUE(RunLock::IsHeld(folder_));
  EXPECT_THAT(ErrorOf(Take(kLong)),
              testing::HasSubstr("running learner (process 77 on node7)"));
}

TEST_F(RunLockTest, ALeaseThatIsNotRenewedRunsOut) {
  const Path lease = LeaseOfAnotherNode();
  Must(Take(kBrief));
  EXPECT_FALSE(std::filesystem::exists(lease));
  EXPECT_FALSE(RunLock::IsHeld(folder_));
}

TEST_F(RunLockTest, ADeadNodesLockIsWaitedForButNotForEver) {
  const int lock = LockForADeadNode();
  EXPECT_THAT(ErrorOf(Take(kBrief)),
              testing::HasSubstr("still locked after 300ms"));
  std::string notice;
  Must(Take(kLong, [&](std::string_view line) {
    notice = line;
    close(lock);
  }));
  EXPECT_THAT(notice, testing::HasSubstr("waiting for up to 5m"));
}

TEST_F(RunLockTest, AStopEndsTheWait) {
  LeaseOfAnotherNode();
  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(
      absl::IsCancelled(RunLock::Take(
                            folder_, [](std::string_view) {}, stop.get_token())
                            .status()));
}

}  // namespace
}  // namespace spar::learner
