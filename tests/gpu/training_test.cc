#include <gmock/gmock.h>

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "benchmarks/random_play_batch.h"
#include "games/registry.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/gpu/on_gpu.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

class GpuTraining : public OnGpu {
 protected:
  explicit GpuTraining(const char* name = "go5") : game(Must(MakeGame(name))) {}

  std::unique_ptr<Trainer> On(
      const char* device, GradientMethod method = GradientMethod::kFloat32) {
    return Must(MakeTorchTrainer(model, {.device = device}, method));
  }

  TrainingBatch NextBatch() { return RandomPlayBatch(*game, 8, random); }

  static StepOptions OptionsOf(int step) {
    return {.learning_rate = 0.002F * (step + 1),
            .average_rate = 1.F / (step + 1)};
  }

  // Each step has another batch and other rates, and two are under way at once.
  void ExpectTheSameSteps(Trainer& recorded, Trainer& plain) {
    constexpr int kSteps = 6;
    std::vector<float> expected;
    std::vector<float> actual;
    for (int step = 0; step < kSteps; ++step) {
      const TrainingBatch batch = NextBatch();
      expected.push_back(Must(plain.Step(batch, OptionsOf(step))).value);
      Must(recorded.Submit(batch, OptionsOf(step)));
      if (step > 0) actual.push_back(Must(recorded.Collect()).value);
    }
    actual.push_back(Must(recorded.Collect()).value);
    EXPECT_EQ(actual, expected);
    EXPECT_TRUE(Must(recorded.Save()) == Must(plain.Save()));
  }

  Random random{1};
  std::shared_ptr<const Game> game;
  Model model = made_up::Network(
      game->encoding(), {.blocks = 2, .channels = 32, .pool_every = 2}, random);
};

class GpuTrainingOfEachGame : public GpuTraining,
                              public testing::WithParamInterface<const char*> {
 protected:
  GpuTrainingOfEachGame() : GpuTraining(GetParam()) {}
};

TEST_P(GpuTrainingOfEachGame, OneGraphTakesTheVeryStepsOfPlainLibTorch) {
  for (const auto method :
       {GradientMethod::kFloat32, GradientMethod::kBfloat16}) {
    const int64_t before = Graphs();
    ExpectTheSameSteps(*On("cuda", method), *On("cpu", method));
    EXPECT_EQ(Graphs() - before, 1);
  }
}

INSTANTIATE_TEST_SUITE_P(All, GpuTrainingOfEachGame,
                         testing::Values("go5", "english", "backgammon"),
                         [](const auto& game) { return game.param; });

class GpuTrainingOfDraughts : public GpuTraining {
 protected:
  GpuTrainingOfDraughts() : GpuTraining("english") {}
};

TEST_F(GpuTrainingOfDraughts, OneGraphTrainsAnNnueToo) {
  model =
      made_up::Network(game->encoding(), {.blocks = 2, .nnue = true}, random);
  ExpectTheSameSteps(*On("cuda"), *On("cpu"));
}

TEST_F(GpuTraining, TheGraphGoesOnFromARestoredState) {
  const auto recorded = On("cuda");
  const auto plain = On("cpu");
  Must(recorded->Step(NextBatch(), OptionsOf(0)));
  Must(plain->Step(NextBatch(), OptionsOf(1)));
  Must(recorded->Restore(Must(plain->Save())));
  Must(plain->Restore(Must(plain->Save())));
  ExpectTheSameSteps(*recorded, *plain);
}

TEST_F(GpuTraining, SubmittingWaitsForNothing) {
  const auto trainer = On("cuda");
  Must(trainer->Step(NextBatch(), OptionsOf(0)));
  const TrainingBatch batch = NextBatch();
  int waits = 0;
  gpu.on_wait = [&waits] { ++waits; };
  Must(trainer->Submit(batch, OptionsOf(1)));
  Must(trainer->Submit(batch, OptionsOf(2)));
  EXPECT_EQ(waits, 0);
  Must(trainer->Collect());
  Must(trainer->Collect());
  EXPECT_EQ(waits, 2);  // So neither step had been carried out.
}

TEST_F(GpuTraining, APlayedStepThatIsNotFiniteChangesNothing) {
  const auto trainer = On("cuda");
  Must(trainer->Step(NextBatch(), OptionsOf(0)));
  const std::string before = Must(trainer->Save());
  TrainingBatch batch = NextBatch();
  batch.globals[0] = INFINITY;
  EXPECT_TRUE(absl::IsAborted(trainer->Step(batch, OptionsOf(1)).status()));
  EXPECT_TRUE(Must(trainer->Save()) == before);
}

TEST_F(GpuTraining, AThreadThatWaitsForAStepLendsItsCore) {
  const auto trainer = On("cuda");
  EXPECT_TRUE(
      LendsItsCore([&] { Must(trainer->Step(NextBatch(), OptionsOf(0))); }));
}

TEST_F(GpuTraining, AfterAFailureItsWeightsAreNeverSaved) {
  const auto trainer = On("cuda");
  Must(trainer->Step(NextBatch(), OptionsOf(0)));
  Fail(kGpuLost);
  EXPECT_EQ(ErrorOf(trainer->Step(NextBatch(), OptionsOf(1))),
            "the GPU has failed: CUDA error: unspecified launch failure");
  Mend();
  EXPECT_TRUE(IsGpuFailure(trainer->Save().status()));
  EXPECT_TRUE(IsGpuFailure(trainer->AveragedModel().status()));
}

}  // namespace
}  // namespace spar::net
