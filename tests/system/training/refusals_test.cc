#include <csignal>
#include <map>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;

void ExpectRefusal(const ScratchFolder& folder, const Words& command,
                   const std::string& cause) {
  SCOPED_TRACE(testing::PrintToString(command));
  const Finished finished = Spar(folder, command);
  EXPECT_EQ(finished.exit_status, 2);
  EXPECT_EQ(finished.output, "");
  EXPECT_THAT(finished.errors, MatchesRegex("error: [^\n]+\n"));
  EXPECT_THAT(finished.errors, HasSubstr(cause));
}

std::map<Path, std::string> FilesIn(const Path& dir) {
  std::map<Path, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(dir)) {
    if (!entry.is_regular_file()) continue;
    files[entry.path()] = Must(ReadFile(entry.path(), 1 << 26));
  }
  return files;
}

TEST(SystemHelp, IsTheSameAsTheOption) {
  const ScratchFolder folder;
  EXPECT_EQ(OutputOf(folder, {"help"}), OutputOf(folder, {"--help"}));
  EXPECT_EQ(OutputOf(folder, {"help", "train"}),
            OutputOf(folder, {"train", "--help"}));
  ExpectRefusal(folder, {"help", "trian"}, "there is no command 'trian'");
}

TEST(SystemRefusals, BadUsageIsOneLineThatNamesTheCause) {
  const ScratchFolder folder;
  ExpectRefusal(folder, {}, "spar --help");
  ExpectRefusal(folder, {"dance"}, "dance");
  ExpectRefusal(folder, {"actor"}, "--learner");
  ExpectRefusal(folder, {"actor", "--learner", "nowhere"}, "HOST:PORT");
  ExpectRefusal(folder, {"actor", "--learner", "@address", "--device", "gpu"},
                "gpu");
  ExpectRefusal(folder, {"train", "go5", "--threads", "0"}, "--threads");
  ExpectRefusal(folder, {"engine", "missing"}, "no model 'missing'");
  ExpectRefusal(folder, {"engine", "go9", "--game", "go9,handicap=2"},
                "fixed_handicap");
  ExpectRefusal(folder, {"engine", "."}, "not a run folder");
  EXPECT_THAT(OutputOf(folder, {"--version"}), MatchesRegex("spar [0-9.]+\n"));
}

TEST(SystemRefusals, ABadConfigOrOptionWritesNothing) {
  const ScratchFolder folder;
  folder.Write("typo.txtpb", "game: \"go5\"\ntraining { batch_sise: 64 }\n");
  ExpectRefusal(folder, {"train", "typo.txtpb"}, "typo.txtpb:2");
  ExpectRefusal(folder, {"train", "go5", "--set", "training.batch_size=0"},
                "training.batch_size");
  ExpectRefusal(folder, {"train", "go5", "--backend", "abacus"}, "abacus");
  ExpectRefusal(folder, {"train", "go5", "--precision", "int3"}, "int3");
  ExpectRefusal(folder, {"train", "go5", "--minutes", ""}, "--minutes");
  ExpectRefusal(folder, {"train", "go5", "--dir", ""}, "--dir is empty");
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

TEST(SystemRefusals, APortInUseWritesNothing) {
  const ScratchFolder folder;
  Process learner(folder.path(), SparBinary(),
                  {"learner", "go5", "--dir", "run"});
  AwaitLog(learner, "listening");
  std::string address = Must(ReadFile(folder / "run/address", 1 << 10));
  address.pop_back();
  ExpectRefusal(folder, {"train", "go5", "--listen", address}, "in use");
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

TEST(SystemRefusals, ARunFolderIsSafeFromASecondLearnerAndFromAnotherGame) {
  const ScratchFolder folder;
  Process learner(folder.path(), SparBinary(),
                  {"learner", "go5", "--dir", "run"});
  AwaitLog(learner, "listening");
  ExpectRefusal(folder, {"train", "go5", "--dir", "run"}, "running learner");
  ASSERT_EQ(learner.SignalAndWait(SIGTERM).exit_status, 0);

  const auto before = FilesIn(folder / "run");
  ExpectRefusal(folder, {"train", "go9", "--dir", "run"}, "go5");
  EXPECT_TRUE(FilesIn(folder / "run") == before);
}

}  // namespace
}  // namespace spar
