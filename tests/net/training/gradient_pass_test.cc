#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "hwy/targets.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

struct FirstStep {
  Losses losses;
  // Its momentum is a multiple of the gradient, and its average has the batch's
  // statistics.
  Safetensors saved;
};

FirstStep TakeFirstStep(const Model& model, const TrainingBatch& batch,
                        GradientMethod method, TrainerOptions options = {}) {
  options.device = "cpu";
  options.max_gradient_norm = 1e9;
  const auto trainer = Must(MakeTorchTrainer(model, options, method));
  const Losses losses = Must(trainer->Step(batch, {.learning_rate = 0}));
  return {losses, made_up::Saved(*trainer)};
}

// Gradients differ more than losses do, as rounding tips a few ReLUs over.
void ExpectAlike(const FirstStep& actual, const FirstStep& expected,
                 double forward_error, double gradient_error) {
  for (const auto loss : {&Losses::policy, &Losses::reply, &Losses::value,
                          &Losses::score, &Losses::ownership}) {
    EXPECT_NEAR(actual.losses.*loss, expected.losses.*loss,
                forward_error * expected.losses.*loss);
  }
  for (const auto& [name, tensor] : expected.saved.tensors) {
    if (name.starts_with("squares/")) continue;
    EXPECT_LE(
        RelativeError(actual.saved.tensors.at(name).values, tensor.values),
        name.starts_with("momentum/") ? gradient_error : forward_error)
        << name;
  }
}

void ExpectWinogradMatchesAutograd(const Encoding& encoding,
                                   const Architecture& architecture, int count,
                                   const TrainerOptions& options = {}) {
  Random random(count);
  const Model model = made_up::Network(encoding, architecture, random);
  const TrainingBatch batch = made_up::Batch(encoding, count, random);
  ExpectAlike(TakeFirstStep(model, batch, GradientMethod::kWinograd, options),
              TakeFirstStep(model, batch, GradientMethod::kFloat32, options),
              2e-4, 0.04);
}

constexpr Architecture kPooling{.blocks = 2, .channels = 32, .pool_every = 2};

TEST(WinogradStep, MatchesAutogradOnEveryInstructionSet) {
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSSE3}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    ExpectWinogradMatchesAutograd(made_up::Board(9, 9), kPooling, 75);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(SparseStep, MatchesAutogradOverSeveralChunks) {
  Random random(1);
  const Encoding boardless = {.version = 1, .globals = 21, .outcomes = 6};
  const Model model = made_up::Network(
      boardless, {.blocks = 3, .channels = 48, .value_hidden = 32}, random);
  TrainingBatch batch;
  batch.count = 401;
  for (int i = 0; i < batch.count * boardless.globals; ++i)
    batch.globals.push_back(random.Below(2) == 0 ? 0 : random.Normal());
  for (int i = 0; i < batch.count; ++i) {
    const float win = random.Uniform();
    batch.outcomes.insert(batch.outcomes.end(), {0, win, 0, 1 - win, 0, 0});
  }
  ExpectAlike(TakeFirstStep(model, batch, GradientMethod::kSparse),
              TakeFirstStep(model, batch, GradientMethod::kFloat32), 2e-5,
              1e-3);
}

TEST(SparseStep, MatchesAutogradOnAnNnueWhosePolicyIsAmongTheListedMoves) {
  Random random(1);
  Encoding board = made_up::Board(4, 5);
  board.has_score = board.has_ownership = false;
  const Model model = made_up::Network(
      board, {.blocks = 3, .channels = 48, .value_hidden = 32, .nnue = true},
      random);
  TrainingBatch batch = made_up::Batch(board, 401, random);
  batch.score.clear();
  batch.ownership.clear();
  EXPECT_EQ(TakeFirstStep(model, batch, GradientMethod::kSparse).losses.policy,
            0);
  for (float& share : batch.policy) share += random.Below(4) == 0 ? 0.01F : 0;
  ExpectAlike(TakeFirstStep(model, batch, GradientMethod::kSparse),
              TakeFirstStep(model, batch, GradientMethod::kFloat32), 2e-5,
              1e-3);
}

TEST(WinogradStep, MatchesAutogradOnOtherBoards) {
  for (const int side : {2, 5, 8, 10, 13, 19}) {
    SCOPED_TRACE(side);
    ExpectWinogradMatchesAutograd(made_up::Board(side, side), kPooling, 21);
  }
  ExpectWinogradMatchesAutograd(made_up::Board(4, 17), kPooling, 21);
}

TEST(WinogradStep, MatchesAutogradWithUnequalWidths) {
  ExpectWinogradMatchesAutograd(made_up::Board(9, 9),
                                {.blocks = 3,
                                 .channels = 48,
                                 .pool_every = 1,
                                 .pool_channels = 32,
                                 .policy_channels = 32,
                                 .value_channels = 48,
                                 .value_hidden = 16},
                                24);
}

TEST(WinogradStep, MatchesAutogradWithOtherHeads) {
  const Encoding encoding{.version = 1,
                          .height = 8,
                          .width = 8,
                          .planes = 32,
                          .policy_planes = 19,
                          .outcomes = 3};
  TrainerOptions options;
  options.weights.reply = 0;
  ExpectWinogradMatchesAutograd(encoding, kPooling, 16, options);
}

TEST(WinogradStep, MatchesAutogradOnSeveralThreads) {
  ExpectWinogradMatchesAutograd(made_up::Board(5, 5), kPooling, 100,
                                {.threads = 3});
}

TEST(ShardedStep, OfTwoEqualHalvesIsTheStepOfOne) {
  Random random(1);
  const Model model = made_up::Network(made_up::Board(5, 5), kPooling, random);
  const TrainingBatch half = made_up::Batch(model.encoding, 32, random);
  const auto twice = [](auto values) {
    const auto copy = values;
    values.insert(values.end(), copy.begin(), copy.end());
    return values;
  };
  const TrainingBatch whole{64,
                            twice(half.points),
                            twice(half.globals),
                            twice(half.policy),
                            twice(half.reply),
                            twice(half.outcomes),
                            twice(half.score),
                            twice(half.ownership)};
  ExpectAlike(
      TakeFirstStep(model, whole, GradientMethod::kWinograd, {.threads = 2}),
      TakeFirstStep(model, half, GradientMethod::kWinograd), 1e-6, 1e-6);
}

TEST(Bfloat16Step, IsCloseToFloat32) {
  Random random(1);
  const Model model = made_up::Network(made_up::Board(5, 5), kPooling, random);
  const TrainingBatch batch = made_up::Batch(model.encoding, 64, random);
  ExpectAlike(TakeFirstStep(model, batch, GradientMethod::kBfloat16),
              TakeFirstStep(model, batch, GradientMethod::kFloat32), 0.02, 0.4);
}

}  // namespace
}  // namespace spar::net
