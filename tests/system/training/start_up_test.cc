#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

// The limit also keeps a failure of these tests from filling the machine.
Finished SparInFourGibibytes(const ScratchFolder& folder, Words arguments) {
  arguments.insert(arguments.begin(),
                   {"-c", R"(ulimit -v 4194304 && exec "$0" "$@" --threads 1)",
                    SparBinary()});
  return Process(folder.path(), "/bin/sh", arguments).Wait();
}

TEST(SystemStartUp, WhatIsTooLargeForTheMemoryIsRefusedAndChangesNoRun) {
  const ScratchFolder folder;
  OutputOf(folder, {"learner", "go19", "--dir", "old", "--minutes", "0.001",
                    "--set", "gate.rule=OFF", "--device", "cpu"});
  const std::string config =
      Must(ReadFile(folder / "old/config.txtpb", 1 << 20));
  for (const auto& [setting, cause] : {
           std::pair{
               "networks=[{blocks: 64 channels: 1024}]",
               "networks[0]: training 64x1024 in batches of 128 needs about"},
           {"networks=[{}, {from_games: 9000 blocks: 20 channels: 512}]",
            "networks[1]: training 20x512 in batches of 128 needs about"},
           {"training.batch_size=65536", "but ulimit allows 4.00 GiB"},
           {"self_play={parallel_games: 16384 simulations: 1000}",
            "self_play.parallel_games"},
       }) {
    for (const char* dir : {"new", "old"}) {
      const Finished finished = SparInFourGibibytes(
          folder, {"train", "go19", "--dir", dir, "--minutes", "0.01",
                   "--device", "cpu", "--set", setting});
      EXPECT_EQ(finished.exit_status, 2) << setting;
      EXPECT_THAT(finished.errors, testing::HasSubstr(cause));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
  EXPECT_EQ(Must(ReadFile(folder / "old/config.txtpb", 1 << 20)), config);
  EXPECT_THAT(
      SparInFourGibibytes(folder, {"bench", "go9", "--network", "64x1024"})
          .errors,
      testing::HasSubstr("--network 64x1024 needs about"));
}

TEST(SystemStartUp, ARunDoesWithoutABuiltInStageThatIsTooLarge) {
  const ScratchFolder folder;
  const Words train = {"train",         "go9",
                       "--until-games", "2",
                       "--device",      "cpu",
                       "--set",         "gate.rule=OFF",
                       "--set",         "networks[1].from_games=1",
                       "--set",         "training.batch_size=20000"};
  ASSERT_EQ(SparInFourGibibytes(folder, train).exit_status, 0);
  const Finished resumed = SparInFourGibibytes(folder, train);
  EXPECT_EQ(resumed.exit_status, 0);
  EXPECT_THAT(resumed.errors,
              testing::ContainsRegex("stays at 4x32.*ulimit allows"));
}

// A pipe that stays empty holds a start up for as long as the test likes.
TEST(SystemStartUp, OneThatIsBusyEndsOnSigterm) {
  const ScratchFolder folder;
  const Path pipe = folder / "slow";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  for (const Words& command : {
           Words{"train", "go5", "--from", "slow"},
           Words{"learner", "./slow"},
           Words{"serve", "slow", "--http", "0"},
           Words{"match", "go5", "slow", "random"},
           Words{"bench", "slow"},
           Words{"export", "slow", "--vectors", "vectors"},
       }) {
    Process process(folder.path(), SparBinary(), command);
    int writer = -1;
    WaitUntil("it opens the pipe", [&] {
      writer = open(pipe.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
      return writer >= 0;
    });
    EXPECT_EQ(process.SignalAndWait(SIGTERM).errors, "stopped\n") << command[0];
    close(writer);
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

}  // namespace
}  // namespace spar
