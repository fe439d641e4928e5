#include "net/training/trainer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/files.h"
#include "net/backends/torch/torch_network.h"
#include "net/model/grow.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

using ::testing::HasSubstr;

constexpr Architecture kTiny{.blocks = 1, .channels = 16, .value_hidden = 16};
constexpr StepOptions kStep{.learning_rate = 0.01F, .average_rate = 0.2F};

class TrainerTest : public testing::Test {
 protected:
  static std::unique_ptr<Trainer> NewTrainer(const Model& start) {
    return Must(MakeTorchTrainer(start, {.device = "cpu"}));
  }

  TrainingBatch NextBatch() { return made_up::Batch(board, 64, random); }

  Losses Train(Trainer& student, int steps) {
    Losses losses;
    for (int i = 0; i < steps; ++i)
      losses = Must(student.Step(NextBatch(), kStep));
    return losses;
  }

  Random random{1};
  Encoding board = made_up::Board(5, 5);
  Model model = NewModel("made-up", board, kTiny, random);
  std::unique_ptr<Trainer> trainer = NewTrainer(model);
};

TEST_F(TrainerTest, StartsAtTheLossesOfGuessing) {
  const Losses losses = Train(*trainer, 1);
  EXPECT_NEAR(losses.policy, std::log(26), 0.3);
  EXPECT_NEAR(losses.reply, std::log(26) * 42 / 64, 1e-4);
  EXPECT_NEAR(losses.value, std::log(2), 0.1);
  EXPECT_NEAR(losses.ownership, std::log(2), 0.1);
}

TEST_F(TrainerTest, AsksOnlyForTheCoresThatItsBatchCanUse) {
  const auto eight =
      Must(MakeTorchTrainer(model, {.device = "cpu", .threads = 8}));
  EXPECT_EQ(eight->CoresFor(2), 1);
  EXPECT_EQ(eight->CoresFor(128), 4);
  EXPECT_EQ(eight->CoresFor(1024), 8);
}

TEST_F(TrainerTest, LearnsEveryTarget) {
  const Losses losses = Train(*trainer, 150);
  EXPECT_LT(losses.policy, 0.1);
  EXPECT_LT(losses.reply, 0.1);
  EXPECT_LT(losses.value, 0.3);
  EXPECT_LT(losses.score, 0.1);
  EXPECT_LT(losses.ownership, 0.1);
}

TEST_F(TrainerTest, TheAveragedModelPlaysWhatWasLearnt) {
  Train(*trainer, 150);
  const Model averaged = Must(trainer->AveragedModel());
  Must(CheckModel(averaged));
  const TrainingBatch batch = NextBatch();
  std::vector<float> policy(batch.policy.size());
  std::vector<float> outcomes(batch.outcomes.size());
  std::vector<float> score(batch.score.size());
  Must(Must(MakeTorchNetwork(averaged, board, "cpu", "float32"))
           ->NewBackend()
           ->Evaluate({batch.count, batch.points, batch.globals},
                      {policy, outcomes, score, {}}));
  for (int i = 0; i < batch.count; ++i) {
    const auto logits = std::span(policy).subspan(i * 26, 26);
    const auto best = std::ranges::max_element(logits) - logits.begin();
    EXPECT_EQ(batch.policy[(i * 26) + best], 1);
  }
  EXPECT_LT(RelativeError(score, batch.score), 0.25);
}

TEST_F(TrainerTest, GivesBackTheStartingModelBeforeAnyStep) {
  EXPECT_TRUE(Must(trainer->AveragedModel()) == model);
}

TEST_F(TrainerTest, AGrownModelGoesOnFromWhereItWasAndUsesItsNewBlock) {
  Train(*trainer, 150);
  const auto larger = NewTrainer(Must(
      GrowModel(Must(trainer->AveragedModel()),
                {.blocks = 2, .channels = 32, .value_hidden = 32}, random)));
  EXPECT_LT(Train(*larger, 1).policy, 0.1);
  EXPECT_LT(Train(*larger, 30).policy, 0.1);
  EXPECT_GT(std::ranges::max(
                Must(larger->AveragedModel()).tensors["blocks.1.conv2"].values),
            0.001);
}

TEST_F(TrainerTest, ALossThatIsNotFiniteChangesNothing) {
  Train(*trainer, 2);
  const std::string before = Must(trainer->Save());
  TrainingBatch batch = NextBatch();
  batch.globals[0] = NAN;
  EXPECT_THAT(ErrorOf(trainer->Step(batch, kStep)),
              HasSubstr("step 3 is not finite"));
  EXPECT_TRUE(Must(trainer->Save()) == before);
  EXPECT_LT(Train(*trainer, 1).policy, 4);
}

TEST_F(TrainerTest, RefusesABatchThatLacksValues) {
  TrainingBatch batch = NextBatch();
  batch.ownership.pop_back();
  EXPECT_THAT(ErrorOf(trainer->Step(batch, kStep)),
              HasSubstr("1599 values for ownership, not 1600"));
  EXPECT_THAT(ErrorOf(trainer->Step({}, kStep)), HasSubstr("at least 2"));
}

TEST_F(TrainerTest, TakesBatchesOfChangingSizes) {
  for (const int count : {64, 7, 130}) {
    EXPECT_LT(
        Must(trainer->Step(made_up::Batch(board, count, random), kStep)).policy,
        4);
  }
  Must(CheckModel(Must(trainer->AveragedModel())));
}

TEST_F(TrainerTest, OneThreadStartsNoOthers) {
  const auto threads = [] {
    return std::ranges::distance(
        std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto before = threads();
  Train(*trainer, 2);
  Must(trainer->AveragedModel());
  EXPECT_LE(threads(), before);
}

TEST_F(TrainerTest, ARestoredTrainerTakesTheSameSteps) {
  const auto make = [&](const Model& start) {
    return Must(
        MakeTorchTrainer(start, {.device = "cpu"}, GradientMethod::kWinograd));
  };
  const auto original = make(model);
  Train(*original, 3);
  const auto restored = make(NewModel("made-up", board, kTiny, random));
  Must(restored->Restore(Must(original->Save())));
  EXPECT_TRUE(Must(restored->AveragedModel()) ==
              Must(original->AveragedModel()));
  for (int i = 0; i < 8; ++i) {
    const TrainingBatch batch = NextBatch();
    Must(original->Step(batch, kStep));
    Must(restored->Step(batch, kStep));
  }
  EXPECT_TRUE(Must(restored->Save()) == Must(original->Save()));
}

TEST_F(TrainerTest, RefusesADamagedSaveOrThatOfAnotherNetwork) {
  const std::string before = Must(trainer->Save());
  std::string damaged = before;
  damaged.back() ^= 1;
  EXPECT_TRUE(absl::IsInvalidArgument(trainer->Restore(damaged)));
  const auto save_of = [&](const Architecture& other) {
    return Must(NewTrainer(NewModel("made-up", board, other, random))->Save());
  };
  EXPECT_THAT(ErrorOf(trainer->Restore(save_of({.blocks = 1}))),
              HasSubstr("has no tensor weights/blocks.0.conv1 of shape"));
  EXPECT_THAT(ErrorOf(trainer->Restore(
                  save_of({.blocks = 2, .channels = 16, .value_hidden = 16}))),
              HasSubstr("does not fit"));
  EXPECT_TRUE(Must(trainer->Save()) == before);
}

TEST_F(TrainerTest, RestoresVersion1) {
  Must(trainer->Restore(
      Must(ReadFile("tests/net/training/trainer_v1.safetensors", 1 << 20))));
  EXPECT_EQ(made_up::Saved(*trainer).metadata["steps"], "150");
  const Losses losses = Train(*trainer, 2);
  EXPECT_LT(losses.policy, 0.1);
  EXPECT_LT(losses.reply, 0.1);
}

TEST_F(TrainerTest, EvaluatingTellsWhatWasLearntAndChangesNothing) {
  EXPECT_NEAR(Must(trainer->Evaluate(NextBatch())).policy, std::log(26), 0.3);
  Train(*trainer, 150);
  const std::string before = Must(trainer->Save());
  EXPECT_LT(Must(trainer->Evaluate(NextBatch())).policy, 0.2);
  EXPECT_TRUE(Must(trainer->Save()) == before);
}

}  // namespace
}  // namespace spar::net
