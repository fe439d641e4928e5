#include <csignal>
#include <filesystem>
#include <map>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/status.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class SystemExperiments : public testing::Test {
 protected:
  // Its words are parted by spaces.
  static Words Command(std::string_view words) {
    return absl::StrSplit(words, ' ');
  }
  Finished Run(std::string_view words) {
    Finished finished = Spar(folder_, Command(words));
    EXPECT_EQ(finished.exit_status, 0) << finished.errors;
    return finished;
  }
  std::string Refusal(std::string_view words) {
    const Finished finished = Spar(folder_, Command(words));
    EXPECT_EQ(finished.exit_status, 2) << finished.errors;
    return finished.errors;
  }
  nlohmann::json Json(std::string_view words) {
    return nlohmann::json::parse(Run(absl::StrCat(words, " --json")).output);
  }
  std::map<Path, std::string> FilesOf(const Path& run) {
    std::map<Path, std::string> files;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(folder_ / run)) {
      if (entry.is_regular_file())
        files[entry.path()] = Must(ReadFile(entry.path(), 1 << 30));
    }
    return files;
  }

  ScratchFolder folder_;
};

TEST_F(SystemExperiments, ASweepResumesAndItsComparisonTakesInANewRun) {
  const std::string sweep =
      "sweep go5 --vary training.learning_rate=0.004,0 --seeds 2 --until-flops "
      "1.5e11 "
      "--dir s --games 40 --visits 4 --anchor chance=random";
  EXPECT_THAT(Run(sweep + " --share 1/4").errors,
              HasSubstr("this share is trained"));
  Process stopped(folder_.path(), SparBinary(), Command(sweep));
  AwaitLog(stopped, "listening");
  EXPECT_THAT(stopped.SignalAndWait(SIGINT).errors,
              Not(HasSubstr("run 1 of 4")));

  const nlohmann::json result = Json(sweep);
  ASSERT_EQ(result["settings"].size(), 2);
  const nlohmann::json& idle = result["settings"][1];
  EXPECT_EQ(idle["name"], "training.learning_rate=0");
  EXPECT_EQ(idle["runs"].size(), 2);
  EXPECT_GE(idle["curve"].size(), 2);
  EXPECT_NEAR(idle["curve"].back()["compute"], 1.5e11, 3e9);
  EXPECT_LT(idle["curve"].back()["gap"], -100);
  EXPECT_EQ(result["anchors"][0]["name"], "chance");
  EXPECT_THAT(Must(ReadFile(folder_ / "s/compare.svg", 1 << 20)),
              HasSubstr("chance"));

  const Finished again = Run(sweep);
  EXPECT_THAT(again.errors, testing::StartsWith("0 new games"));
  EXPECT_THAT(again.output, HasSubstr("training.learning_rate=0 is "));
  EXPECT_THAT(Refusal(sweep + " --set training.reuse=9"),
              HasSubstr("was not made with training.reuse=9"));

  // The default, spelt otherwise, is a third seed of the first setting.
  const std::string before =
      Must(ReadFile(folder_ / "s/compare.jsonl", 1 << 20));
  Run("train go5 --until-flops 1.5e11 --dir extra");
  const nlohmann::json more = Json(
      "compare s/go5-training.learning_rate=0.004-seed1 s extra --games 40 "
      "--visits 4 --anchor random");
  EXPECT_EQ(more["settings"][0]["runs"].size(), 3);
  const std::string after =
      Must(ReadFile(folder_ / "s/compare.jsonl", 1 << 20));
  EXPECT_THAT(after, testing::StartsWith(before));
  const std::string added = after.substr(before.size() + 1);
  const std::string extra = Json("status extra")["run_id"];
  for (const std::string_view line : absl::StrSplit(added, '\n'))
    EXPECT_THAT(line, HasSubstr(extra));
}

TEST_F(SystemExperiments, FlopsAndCoreSecondsAddUpAcrossWorkersAndRestarts) {
  Run("train go5 --dir run --until-flops 2e10 --threads 1");
  const nlohmann::json first = Json("status run");
  Process actor(folder_.path(), SparBinary(),
                Command("actor --learner @run/address --threads 1"));
  // With so little reuse, nearly all the work is the actor's.
  Run("learner go5 --dir run --until-flops 3e11 --threads 1 --set "
      "training.reuse=0.1 "
      "--set gate.final_seconds=0");
  const nlohmann::json status = Json("status run");
  EXPECT_GE(status["flops"], 3e11);
  EXPECT_LT(status["flops"], 4e11);
  EXPECT_EQ(status["seed"], first["seed"]);
  EXPECT_EQ(status["gpu_seconds"], 0);
  EXPECT_GT(status["core_seconds"].get<double>(),
            first["core_seconds"].get<double>());
  // An evaluation costs 5.9e5 flops, and a full search makes up to 17.
  const double per_position = status["self_play_flops"].get<double>() /
                              status["trainable_positions"].get<double>();
  EXPECT_GT(per_position, 8 * 5.9e5);
  EXPECT_LT(per_position, 30 * 5.9e5);
}

TEST_F(SystemExperiments, AnyNetworkLearnsFromStoredGamesAndGoesOnBySelfPlay) {
  Run("train go5 --dir source --until-games 400");
  const auto source = FilesOf("source");
  const std::string train =
      "train go5 --games-from source --set networks=[{blocks:1,channels:32}] ";
  EXPECT_THAT(Run(train + "--dir run --until-steps 2").output,
              HasSubstr("held out: policy"));
  const double ignorant = Json("status run")["held_out_losses"]["policy"];
  Run(train + "--dir run --until-steps 200");
  const nlohmann::json status = Json("status run");
  EXPECT_EQ(status["games"], 0);
  EXPECT_EQ(status["steps"], 200);
  EXPECT_GT(status["reuse"], 0.1);
  EXPECT_LT(status["held_out_losses"]["policy"], ignorant - 0.3);
  EXPECT_EQ(status["parents"][0]["path"], "../source");

  Run("train go5 --dir run --until-games 100");
  EXPECT_GE(RunCount(folder_, "games"), 100);
  EXPECT_GT(RunCount(folder_, "steps"), 200);
  EXPECT_THAT(Run(train + "--dir both --until-games 20").errors,
              HasSubstr("going on by self-play"));
  Run(absl::StrCat("train --fork source --dir fork --until-games ",
                   Json("status source")["games"].get<int>() + 50));
  Run("verify fork");
  EXPECT_TRUE(FilesOf("source") == source);

  EXPECT_THAT(Refusal("train go5 --games-from source --dir ./source"),
              HasSubstr("another --dir"));
  EXPECT_THAT(Refusal("train go7 --games-from source"),
              HasSubstr("a run of go5"));
  for (const char* other : {"fork", "nowhere"}) {
    EXPECT_THAT(
        Refusal(absl::StrCat(
            "train go5 --dir run --until-games 1 --games-from ", other)),
        HasSubstr("did not begin with"));
  }
  EXPECT_THAT(Refusal("train --dir run"), HasSubstr("CONFIG is required"));
}

TEST_F(SystemExperiments, WithNoActorsTheLogGivesTheRunsReuse) {
  Run("train go5 --dir source --until-games 100");
  Process learner(folder_.path(), SparBinary(),
                  Command("learner go5 --games-from source --until-steps "
                          "100000000 --threads 1"));
  AwaitLog(learner, "reuse");
  EXPECT_THAT(learner.errors(), Not(HasSubstr("reuse 0.0")));
}

TEST_F(SystemExperiments, TheBaselineLearns) {
  Run("train alphazero --set game=go5 --set networks=[{blocks:2,channels:16}] "
      "--set self_play.simulations=16 --until-games 1000 --dir run");
  EXPECT_GT(
      Json("match go5 run,visits=8 run/models/000000.safetensors,visits=8 "
           "--games 200")["score"],
      0.65);
  EXPECT_THAT(Refusal("train alphazero --set game=backgammon"),
              HasSubstr("no policy"));
}

TEST_F(SystemExperiments, BadInputIsRefusedBeforeAnyTraining) {
  const std::string sweep = "sweep go5 --dir s --until-flops 1e15 ";
  EXPECT_THAT(Refusal(sweep + "--vary training.reuse=2,-1"),
              HasSubstr("training.reuse is -1"));
  EXPECT_THAT(Refusal(sweep + "--plot p.png"), HasSubstr(".svg"));
  EXPECT_THAT(Refusal(sweep + "--anchor nobody"),
              HasSubstr("no model 'nobody'"));
  EXPECT_THAT(Refusal("sweep go5"), HasSubstr("need a limit"));
  EXPECT_THAT(Refusal("train go5 --until-flops nan"), HasSubstr("above 0"));
  EXPECT_THAT(Refusal("compare s"),
              HasSubstr("neither a run nor a folder of runs"));
}

TEST_F(SystemExperiments, RunsOfTheFirstReleaseAreComparedByGames) {
  for (const char* name : {"run-v1", "rated-v1", "polish-v1"}) {
    std::filesystem::copy(Path("tests/learner/fixtures") / name, folder_ / name,
                          std::filesystem::copy_options::recursive);
  }
  EXPECT_THAT(Refusal("compare run-v1 rated-v1"), HasSubstr("--by games"));
  Run("train --fork run-v1 --dir fork --until-games 50");
  EXPECT_THAT(Refusal("compare fork"), HasSubstr("--by games"));
  EXPECT_THAT(Refusal("compare run-v1 polish-v1 --by games"),
              HasSubstr("a run of polish"));
  EXPECT_GT(Json("compare run-v1 rated-v1 --by games --games 8")["games"], 0);
}

TEST_F(SystemExperiments, ASweepsRunsAllStartFromOnePoint) {
  const std::string sweep = "sweep --fork parent --dir s --games 4 --seeds 2 ";
  Process parent(
      folder_.path(), SparBinary(),
      Command("train go5 --dir parent --threads 1 --until-flops 1e15"));
  AwaitLog(parent, "listening");
  EXPECT_THAT(Refusal(sweep + "--minutes 1"), HasSubstr("parent is training"));
  parent.SignalAndWait(SIGINT);
  const int64_t steps = Json("status parent")["steps"];
  Run(absl::StrCat("train go5 --dir parent --until-steps ", steps + 20));

  EXPECT_THAT(Refusal(sweep + "--until-steps 20"), HasSubstr("a higher limit"));
  const std::string limited =
      absl::StrCat(sweep, "--until-steps ", steps + 100);
  EXPECT_THAT(Refusal(limited + " --vary networks[0].blocks=2,1"),
              HasSubstr("--games-from"));
  EXPECT_THAT(FilesOf("."),
              Not(testing::Contains(testing::Key(
                  testing::Property(&Path::native, HasSubstr("seed1"))))));
  const nlohmann::json result = Json(limited);
  EXPECT_EQ(result["by"], "steps");
  ASSERT_EQ(result["settings"].size(), 1);
  EXPECT_EQ(result["settings"][0]["curve"].back()["compute"], steps + 100);
  EXPECT_THAT(result["unfinished"], testing::IsEmpty());

  Process moved(folder_.path(), SparBinary(),
                Command("train go5 --dir parent --threads 1"));
  WaitUntil("the parent moves on",
            [&] { return Json("status parent")["steps"] > steps + 20; });
  moved.SignalAndWait(SIGINT);
  EXPECT_THAT(Refusal(limited),
              HasSubstr("was not made with this starting point"));
  EXPECT_THAT(Run("compare s parent --games 4 --by steps").output,
              HasSubstr("Warning: parent has not reached a limit"));
}

TEST_F(SystemExperiments, RunsWithOtherParentsAreNotPooled) {
  for (const char* source : {"x/run", "y/run"})
    Run(absl::StrCat("train go5 --until-games 30 --dir ", source));
  const std::string train = "train go5 --until-steps 20 --games-from x/run ";
  Run(train + "--dir all/a");
  Run(train + "--dir all/b");
  Run(train + "y/run --dir all/c");
  Run(train + "--dir all/d --group go5");
  const nlohmann::json settings = Json("compare all --games 4")["settings"];
  ASSERT_EQ(settings.size(), 3);
  EXPECT_EQ(settings[0]["runs"].size(), 2);
}

}  // namespace
}  // namespace spar
