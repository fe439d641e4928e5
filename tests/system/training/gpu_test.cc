// The real program, on the GPU of tests/support/simulated_gpu.h.

#include <gmock/gmock.h>

#include <csignal>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/support/status.h"
#include "tests/system/process.h"
#include "tests/system/run.h"

namespace spar {
namespace {

class SystemGpu : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(Words environment, const Words& arguments) {
    environment.push_back(SparBinary().string() + "_on_simulated_gpu");
    environment.insert(environment.end(), arguments.begin(), arguments.end());
    return std::make_unique<Process>(folder.path(), "/usr/bin/env",
                                     environment);
  }

  // What a learner says, and the config that it stores.
  std::string SettingsOf(Words arguments) {
    std::filesystem::remove_all(folder / "run");
    arguments.insert(arguments.begin(), {"learner", "--dir", "run"});
    const auto learner = Start({}, arguments);
    AwaitLog(*learner, "listening on");
    return learner->SignalAndWait(SIGTERM).errors +
           Must(ReadFile(folder / "run/config.txtpb", 1 << 20));
  }

  ScratchFolder folder;
};

// The simulated GPU has 40 GiB.
TEST_F(SystemGpu, ABatchMustFitTheGpusMemoryAndNotTheHosts) {
  const Words learner = {"learner", "go19-gpu", "--minutes",
                         "0.001",   "--set",    "training.batch_size=65536"};
  const Finished finished = Start({}, learner)->Wait();
  EXPECT_EQ(finished.exit_status, 2);
  EXPECT_THAT(finished.errors,
              testing::HasSubstr("but a simulated GPU has 40.00 GiB"));
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

TEST_F(SystemGpu, AGameTakesTheSizesOfItsDevice) {
  using testing::AllOf, testing::HasSubstr, testing::Not;
  EXPECT_THAT(
      SettingsOf({"go7,komi=9", "--set", "training.reuse=7"}),
      AllOf(HasSubstr("go7,komi=9 takes the sizes of go9-gpu, to suit a "
                      "simulated GPU"),
            HasSubstr("game: \"go7,komi=9\""), HasSubstr("batch_size: 512"),
            HasSubstr("reuse: 7")));
  EXPECT_THAT(SettingsOf({"go9", "--device", "cpu"}),
              AllOf(Not(HasSubstr("go9-gpu")), HasSubstr("batch_size: 128")));
  folder.Write("go9.txtpb", "game: \"go9\"");
  EXPECT_THAT(SettingsOf({"go9.txtpb"}), Not(HasSubstr("go9-gpu")));
}

TEST_F(SystemGpu, ARunUsesEveryGpuUnlessItIsGivenOne) {
  Words train = {
      "train",   "go5",       "--dir", "run",   "--precision",
      "float32", "--threads", "2",     "--set", "window.min_positions=200"};
  auto run = Start({"SPAR_SIMULATED_GPUS=2"}, train);
  WaitUntil("two train",
            [&] { return RunCount(folder, "training_processes") == 2; });
  AwaitMore(folder, "steps");
  const std::string status = OutputOf(folder, {"status", "run", "--json"});
  EXPECT_EQ(Field(status, "actors"), 2);
  EXPECT_GT(Field(status, "samples"), 64 * Field(status, "steps"));
  EXPECT_EQ(run->SignalAndWait(SIGTERM).exit_status, 0);

  train.insert(train.end(), {"--device", "cuda:1"});
  run = Start({"SPAR_SIMULATED_GPUS=2"}, train);
  AwaitLog(*run, "listening on");
  AwaitMore(folder, "steps");
  EXPECT_EQ(RunCount(folder, "trainers"), 0);
}

TEST_F(SystemGpu, ARunGoesOnWithoutAFurtherGpuThatItCannotUse) {
  const auto run =
      Start({"SPAR_SIMULATED_GPUS=2"},
            {"train", "go5", "--dir", "run", "--backend", "winograd"});
  AwaitLog(*run, "going on without the actor on cuda:1");
  AwaitMore(folder, "steps");
  EXPECT_EQ(run->SignalAndWait(SIGTERM).exit_status, 0);
}

TEST_F(SystemGpu, ATrainerNeedsAGpuOfItsOwnIfTheLearnerHasOne) {
  const auto learner = Start({}, {"learner", "go5", "--dir", "run"});
  const auto trainer = [&](const char* device) {
    return Start({"SPAR_SIMULATED_GPUS=2"},
                 {"trainer", "--learner", "@run/address", "--device", device});
  };
  const auto refusal = [&](const char* device) {
    const Finished finished = trainer(device)->Wait();
    EXPECT_EQ(finished.exit_status, 2);
    return finished.errors;
  };
  EXPECT_THAT(refusal("cpu"), testing::HasSubstr("it trains on a GPU"));
  EXPECT_THAT(refusal("auto"), testing::HasSubstr("on that GPU itself"));
  const auto welcome = trainer("cuda:1");
  AwaitLog(*welcome, "training as one of 2");
  EXPECT_THAT(refusal("cuda:1"), testing::HasSubstr("another trainer has"));
}

TEST_F(SystemGpu, AFailureEndsTheRunWithItsCauseAndTheSameCommandResumes) {
  const Words train = {"train",       "go5",
                       "--dir",       "run",
                       "--device",    "cuda",
                       "--precision", "float32",
                       "--threads",   "2",
                       "--set",       "window.min_positions=200",
                       "--set",       "training.publish_steps=4",
                       "--set",       "training.checkpoint_seconds=0.1"};
  int64_t games = 0;
  int64_t steps = 0;
  for (const auto& [error, cause] :
       {std::pair{"CUDA out of memory.", "error: the GPU is out of memory"},
        std::pair{"CUDA error: unspecified launch failure\nSee its manual",
                  "error: the GPU has failed: CUDA error: unspecified launch "
                  "failure; no stored game is lost"}}) {
    const Finished failed =
        Start({"SPAR_SIMULATED_GPU_PLAYS=4000",
               absl::StrCat("SPAR_SIMULATED_GPU_ERROR=", error)},
              train)
            ->Wait();
    EXPECT_EQ(failed.exit_status, 1);
    EXPECT_THAT(failed.errors, testing::HasSubstr(cause));
    OutputOf(folder, {"verify", "run"});
    EXPECT_GT(RunCount(folder, "games"), games);
    games = RunCount(folder, "games");
    steps = RunCount(folder, "steps");
  }

  const auto resumed = Start({}, train);
  WaitUntil("it has trained further",
            [&] { return RunCount(folder, "steps") > steps + 20; });
  EXPECT_THAT(OutputOf(folder, {"status", "run"}),
              testing::HasSubstr("libtorch float32 on cuda:0"));
  EXPECT_EQ(resumed->SignalAndWait(SIGTERM).exit_status, 0);
  EXPECT_GT(RunCount(folder, "games"), games);
}

}  // namespace
}  // namespace spar
