#include "net/backends/cpu/mlp.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/backends/select/probing.h"
#include "net/backends/torch/torch_network.h"
#include "net/model/grow.h"
#include "net/model/model_file.h"
#include "net/training/torch/torch_trainer.h"
#include "net/training/trainer.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr Encoding kBoardless = {.version = 1, .globals = 21, .outcomes = 6};

Model RandomMlp() {
  Random random(1);
  Model model =
      NewModel("dice", kBoardless,
               {.blocks = 3, .channels = 48, .value_hidden = 16}, random);
  for (auto& [name, tensor] : model.tensors) {
    for (float& value : tensor.values) value += 0.1F * random.Normal();
  }
  model.probes.count = 101;
  for (int i = 0; i < model.probes.count * kBoardless.globals; ++i)
    model.probes.globals.push_back(random.Normal());
  return model;
}

std::vector<float> Logits(const Network& network, const Model& model) {
  return Must(Ask(network, kBoardless, model.probes)).outcomes;
}

TEST(Mlp, AgreesWithLibTorchAloneAndInSharedBatches) {
  const Model model = RandomMlp();
  for (const auto execution : {Execution::kByDevice, Execution::kRecorded}) {
    const auto torch =
        Must(MakeTorchNetwork(model, kBoardless, "auto", "float32", execution));
    EXPECT_THAT(Logits(*cpu::MakeMlp(model), model),
                Pointwise(FloatNear(1e-4), Logits(*torch, model)));
  }
}

TEST(Mlp, ComesBackFromItsFile) {
  const Model model = RandomMlp();
  EXPECT_EQ(Must(ParseModel(SerializeModel(model))), model);
}

TEST(Mlp, GrowsWiderWithoutChangingButNotDeeper) {
  const Model model = RandomMlp();
  Random random(2);
  const Model wider = Must(GrowModel(
      model, {.blocks = 3, .channels = 64, .value_hidden = 32}, random));
  EXPECT_THAT(Logits(*cpu::MakeMlp(wider), model),
              Pointwise(FloatNear(1e-4), Logits(*cpu::MakeMlp(model), model)));
  EXPECT_THAT(ErrorOf(GrowModel(model, {.blocks = 4, .channels = 48}, random)),
              HasSubstr("only wider"));
}

TEST(Mlp, LearnsWhichInputIsLargest) {
  const Model model = RandomMlp();
  TrainingBatch batch;
  batch.count = model.probes.count;
  batch.globals = model.probes.globals;
  for (int i = 0; i < batch.count; ++i) {
    const auto inputs =
        std::span(batch.globals)
            .subspan(i * kBoardless.globals, kBoardless.outcomes);
    for (const float input : inputs)
      batch.outcomes.push_back(input == std::ranges::max(inputs));
  }
  const auto trainer = Must(MakeTorchTrainer(model, {.threads = 2}));
  EXPECT_GT(Must(trainer->Step(batch, {})).value, 1.5);
  for (int step = 0; step < 100; ++step)
    Must(trainer->Step(batch, {.learning_rate = 0.01}));
  Must(trainer->Restore(Must(trainer->Save())));
  EXPECT_LT(Must(trainer->Step(batch, {})).value, 0.2);
}

}  // namespace
}  // namespace spar::net
