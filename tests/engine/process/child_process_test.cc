#include "engine/process/child_process.h"

#include <filesystem>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "base/clock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

TEST(ChildProcess, LinesThatWaitAreReadAfterTheDeadline) {
  const ScratchFolder folder;
  const auto child = Must(ChildProcess::Start(std::vector<std::string>{
      "sh", "-c", R"(printf 'one\ntwo\n'; : >"$0"; read -r line)",
      (folder / "written").string()}));
  const absl::Time deadline = SteadyNow();
  while (!std::filesystem::exists(folder / "written"))
    absl::SleepFor(absl::Milliseconds(1));
  EXPECT_EQ(Must(child->ReadLine(deadline, {})), "one");
  EXPECT_EQ(Must(child->ReadLine(deadline, {})), "two");
  EXPECT_TRUE(absl::IsDeadlineExceeded(child->ReadLine(deadline, {}).status()));
}

TEST(ChildProcess, AFloodDoesNotPutOffTheDeadline) {
  const auto child = Must(ChildProcess::Start(
      std::vector<std::string>{"yes", std::string(100, 'y')}));
  Must(child->ReadLine(absl::InfiniteFuture(), {}));
  const absl::Time deadline = SteadyNow();
  absl::Status status;
  while (status.ok()) status = child->ReadLine(deadline, {}).status();
  EXPECT_TRUE(absl::IsDeadlineExceeded(status)) << status;
}

}  // namespace
}  // namespace spar::engine
