#include "learner/monitoring/tensorboard.h"

#include <cstring>
#include <set>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/event.pb.h"
#include "tests/support/scratch_folder.h"

namespace spar::learner {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A word for each event of the folder, in the order in which TensorBoard reads.
std::vector<std::string> EventsIn(const Path& dir) {
  constexpr size_t kHead = 12;
  constexpr size_t kTail = 4;
  std::vector<std::string> events;
  for (const Path& file :
       std::set<Path>(std::filesystem::directory_iterator(dir), {})) {
    const std::string bytes = Must(ReadFile(file, 1 << 20));
    uint64_t size = 0;
    for (size_t at = 0; at < bytes.size(); at += kHead + size + kTail) {
      std::memcpy(&size, &bytes[at], sizeof(size));
      tensorboard::Event event;
      EXPECT_TRUE(event.ParseFromString(bytes.substr(at + kHead, size)));
      if (event.has_file_version()) {
        events.emplace_back("file");
      } else {
        events.push_back(absl::StrCat(
            event.has_session_log() ? "drop from " : "", event.step()));
      }
    }
  }
  return events;
}

// The expected bytes are those of TensorBoard's own RecordWriter.
TEST(EventFile, FramesARecordAsTensorBoardDoes) {
  EXPECT_EQ(absl::BytesToHexString(TfRecord("spar")),
            "0400000000000000424552047370617251c04af1");
}

TEST(EventFile, TellsReadersToDropTheStepsThatARunGoesBackOver) {
  const ScratchFolder folder;
  EventFile first(folder.path());
  for (const int step : {0, 10, 20, 15})
    Must(first.Write(absl::FromUnixSeconds(2000), step, {}));
  // The next machine's clock is behind.
  Must(EventFile(folder.path()).Write(absl::FromUnixSeconds(1000), 10, {}));
  EXPECT_THAT(EventsIn(folder.path()),
              ElementsAre("file", "drop from 0", "0", "10", "20",
                          "drop from 15", "15", "file", "drop from 10", "10"));
}

TEST(RunRecorder, WarnsOfAFolderThatItCannotWriteAndTriesAgain) {
  const ScratchFolder folder;
  const Path dir = folder.Write("events", "a file in the way");
  v1::RunStatus run;
  std::vector<std::string> log;
  {
    const RunRecorder recorder(
        dir, [&run] { return run; },
        [&log](std::string_view line) { log.emplace_back(line); },
        absl::Hours(1));
    std::filesystem::remove(dir);
    run.set_steps(7);
  }
  EXPECT_THAT(log, ElementsAre(HasSubstr("cannot make " + dir.string())));
  EXPECT_THAT(EventsIn(dir), ElementsAre("file", "drop from 7", "7"));
}

}  // namespace
}  // namespace spar::learner
