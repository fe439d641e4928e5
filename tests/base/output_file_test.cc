#include "base/output_file.h"

#include <sys/stat.h>

#include <filesystem>
#include <future>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar {
namespace {

TEST(WriteOutputFile, ReplacesAPlainFile) {
  const ScratchFolder folder;
  const Path file = folder.Write("file", "older");
  Must(WriteOutputFile(file, "new"));
  EXPECT_EQ(Must(ReadFile(file, 9)), "new");
}

TEST(WriteOutputFile, WritesThroughALink) {
  const ScratchFolder folder;
  const Path file = folder.Write("file", "older");
  std::filesystem::create_symlink(file, folder / "link");
  Must(WriteOutputFile(folder / "link", "new"));
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(Must(ReadFile(file, 9)), "new");
}

TEST(WriteOutputFile, WritesIntoAPipe) {
  const ScratchFolder folder;
  const Path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::string contents(1 << 20, 'x');
  auto read = std::async(std::launch::async,
                         [&] { return ReadFile(pipe, std::ssize(contents)); });
  Must(WriteOutputFile(pipe, contents));
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
  EXPECT_TRUE(Must(read.get()) == contents);
}

TEST(WriteOutputFile, NamesTheCauseOfAFailure) {
  const ScratchFolder folder;
  EXPECT_THAT(ErrorOf(WriteOutputFile(folder.path(), "new")),
              testing::EndsWith(folder.path().string() + ": Is a directory"));
}

}  // namespace
}  // namespace spar
