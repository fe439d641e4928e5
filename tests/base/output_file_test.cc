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
  const Path file = folder.Write("file.sgf", "older");
  Must(WriteOutputFile(file, FileKind::kGames, "new"));
  EXPECT_EQ(Must(ReadFile(file, 9)), "new");
}

TEST(WriteOutputFile, WritesThroughALink) {
  const ScratchFolder folder;
  const Path file = folder.Write("file.sgf", "older");
  std::filesystem::create_symlink(file, folder / "link");
  Must(WriteOutputFile(folder / "link", FileKind::kGames, "new"));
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
  Must(WriteOutputFile(pipe, FileKind::kGames, contents));
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
  EXPECT_TRUE(Must(read.get()) == contents);
}

TEST(WriteOutputFile, NamesTheCauseOfAFailure) {
  const ScratchFolder folder;
  EXPECT_THAT(ErrorOf(WriteOutputFile(folder.path(), FileKind::kGames, "new")),
              testing::EndsWith(folder.path().string() + ": Is a directory"));
}

std::string RefusalOfGames(const Path& path) {
  return std::string(CheckOutputFile(path, FileKind::kGames).message());
}

TEST(CheckOutputFile, TheContentsCountBeforeTheName) {
  const ScratchFolder folder;
  const std::string model("\x02\0\0\0\0\0\0\0{}", 10);
  EXPECT_THAT(RefusalOfGames(folder.Write("a.sgf", model)),
              testing::HasSubstr("a.sgf holds a model, not games"));
  EXPECT_THAT(RefusalOfGames(folder.Write("my.txtpb", "game: 'go9'")),
              testing::HasSubstr("holds something else"));
  for (const char* text : {"", "\xEF\xBB\xBF\r\n(;SZ[9])", "[Event \"?\"]"})
    EXPECT_EQ(RefusalOfGames(folder.Write("any", text)), "");
}

TEST(CheckOutputFile, FindsARunThroughLinksToFoldersAndToNothing) {
  const ScratchFolder folder;
  folder.Write("run/config.txtpb", "game: 'go9'");
  folder.Write("scratch/00000001.games", "");
  std::filesystem::create_symlink("../scratch", folder / "run/games");
  std::filesystem::create_symlink("run", folder / "alias");
  std::filesystem::create_symlink("alias/run.db-journal", folder / "dangling");
  for (const char* name : {"run/games/new", "alias/address", "dangling"})
    EXPECT_THAT(RefusalOfGames(folder / name),
                testing::HasSubstr("belongs to the run"));
  for (const char* name : {"run/match.sgf", "address", "models"})
    EXPECT_EQ(RefusalOfGames(folder / name), "");
}

TEST(CheckOutputFile, RefusesAFolderThatIsNotThere) {
  EXPECT_THAT(RefusalOfGames(ScratchFolder() / "no/a.sgf"),
              testing::EndsWith("No such file or directory"));
}

}  // namespace
}  // namespace spar
