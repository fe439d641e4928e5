#include <csignal>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

TEST(SystemTrain, LearnsToBeatTheNetworkThatItBeganWith) {
  const ScratchFolder folder;
  OutputOf(folder,
           {"train", "go5", "--dir", "run", "--until-games", "2000", "--seed",
            "1", "--threads", "2", "--set", "gate.final_seconds=86400"});
  EXPECT_GE(RunCount(folder, "promotions"), 1);

  const std::string match =
      OutputOf(folder, {"match", "go5", "run,visits=16",
                        "run/models/000000.safetensors,visits=16", "--games",
                        "200", "--seed", "1", "--json"});
  // Equal players score 0.5, with a standard deviation of at most 0.035.
  EXPECT_GE(Field(match, "score"), 0.75) << match;
}

TEST(SystemTrain, CtrlCStopsCleanlyAndTheSameCommandResumes) {
  const ScratchFolder folder;
  const Words command = {"train", "go5", "--dir", "run", "--threads", "1"};
  Process first(folder.path(), SparBinary(), command);
  AwaitMore(folder, "steps");
  const int64_t steps_seen = RunCount(folder, "steps");
  const Finished stopped = first.SignalAndWait(SIGINT);
  EXPECT_EQ(stopped.exit_status, 0) << stopped.errors;
  EXPECT_THAT(stopped.output, HasSubstr("run/best.safetensors"));
  const int64_t games = RunCount(folder, "games");
  const int64_t steps = RunCount(folder, "steps");
  EXPECT_GE(steps, steps_seen);

  Process second(folder.path(), SparBinary(), command);
  AwaitLog(second, "listening");
  EXPECT_THAT(second.errors(), HasSubstr("resuming"));
  EXPECT_GE(RunCount(folder, "games"), games);
  EXPECT_GE(RunCount(folder, "steps"), steps);
  AwaitMore(folder, "games");
  AwaitMore(folder, "steps");
  // As when its terminal closes.
  EXPECT_EQ(second.SignalAndWait(SIGHUP).exit_status, 0);
}

TEST(SystemTrain, SaysWhenTheFinalWeightsAreNotYetJudged) {
  const ScratchFolder folder;
  // With so many visits, no pair of games ends before the run does.
  EXPECT_THAT(
      OutputOf(folder,
               {"train", "go5", "--until-games", "400", "--set",
                "gate={final_seconds: 0 min_seconds: 9999 visits: 100000}"}),
      HasSubstr("Candidate 1 is newer, and still at the gate"));
}

TEST(SystemTrain, ResumesOnceTheNetworkThatItBeganFromIsGone) {
  const ScratchFolder folder;
  OutputOf(folder, {"train", "go5", "--dir", "old", "--until-games", "1"});
  const Words command = {"train", "go5", "--from", "old", "--until-games", "1"};
  OutputOf(folder, command);
  std::filesystem::remove_all(folder / "old");
  const Finished resumed = Spar(folder, command);
  EXPECT_EQ(resumed.exit_status, 0);
  EXPECT_THAT(resumed.errors, HasSubstr("--from is ignored"));
}

TEST(SystemTrain, AnInstalledCopyTrainsAndFindsTheShippedNetworks) {
  const ScratchFolder folder;
  const auto run = [&folder](const Path& program, const Words& arguments) {
    const Finished finished = Process(folder.path(), program, arguments).Wait();
    EXPECT_EQ(finished.exit_status, 0) << finished.errors;
    return finished.output;
  };
  const Path build = SparBinary().parent_path().parent_path();
  run(SPAR_CMAKE, {"--install", build, "--prefix", folder / "a prefix"});
  const Path installed = folder / "a prefix/bin/spar";
  run(installed, {"train", "go5", "--until-games", "20", "--threads", "1"});

  const Path shipped = folder / "a prefix/share/spar/models";
  std::error_code none_shipped;
  for (const auto& model :
       std::filesystem::directory_iterator("models", none_shipped)) {
    EXPECT_TRUE(std::filesystem::exists(shipped / model.path().filename()));
  }
  std::filesystem::create_directories(shipped);
  std::filesystem::rename(folder / "runs/go5/best.safetensors",
                          shipped / "go5.safetensors");
  const std::string match =
      run(installed,
          {"match", "go5", "go5,visits=1", "random", "--games", "2", "--json"});
  EXPECT_EQ(Field(match, "games"), 2);
}

}  // namespace
}  // namespace spar
