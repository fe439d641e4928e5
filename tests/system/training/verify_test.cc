#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

TEST(SystemVerify, TellsAWholeRunFromADamagedOneAndFromNone) {
  const ScratchFolder folder;
  EXPECT_EQ(Spar(folder, {"verify", "run"}).exit_status, 2);

  std::filesystem::copy("tests/learner/fixtures/run-v1", folder / "run",
                        std::filesystem::copy_options::recursive);
  EXPECT_EQ(OutputOf(folder, {"verify", "run"}),
            "clean    games: 43, positions: 645, segments: 1, networks: 2\n");

  const Path segment = "run/games/00000001.games";
  std::string bytes = Must(ReadFile(folder / segment, 1 << 20));
  bytes.at(bytes.size() / 2) ^= 1;
  folder.Write(segment, bytes);
  const Finished damaged = Spar(folder, {"verify", "run", "--json"});
  EXPECT_EQ(damaged.exit_status, 1);
  EXPECT_EQ(Field(damaged.output, "games"), 42);
  EXPECT_THAT(damaged.output, HasSubstr(segment.string() + ": a damaged"));
  EXPECT_EQ(Must(ReadFile(folder / segment, 1 << 20)), bytes);
}

}  // namespace
}  // namespace spar
