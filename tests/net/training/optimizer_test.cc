#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "net/training/torch/torch_trainer.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

using Values = std::vector<float>;

constexpr int kChannels = 16;
constexpr float kRate = 0.01F;

// Of a matrix with kChannels columns and a square one.
Values Product(const Values& tall, const Values& square) {
  Values product(tall.size());
  for (size_t i = 0; i < tall.size(); ++i) {
    for (int k = 0; k < kChannels; ++k) {
      product[i] += tall[i - (i % kChannels) + k] *
                    square[(k * kChannels) + (i % kChannels)];
    }
  }
  return product;
}

double Length(const Values& values) {
  double sum = 0;
  for (const float value : values) sum += value * value;
  return std::sqrt(sum);
}

// Muon's iteration in its usual form, on the matrix itself.
Values NewtonSchulz(Values x) {
  const double length = Length(x);
  for (float& value : x) value /= length;
  for (int step = 0; step < 5; ++step) {
    Values gram(kChannels * kChannels);
    for (size_t i = 0; i < x.size(); ++i) {
      for (int k = 0; k < kChannels; ++k)
        gram[(i % kChannels * kChannels) + k] +=
            x[i] * x[i - (i % kChannels) + k];
    }
    const Values cubic = Product(x, gram);
    const Values quintic = Product(cubic, gram);
    for (size_t i = 0; i < x.size(); ++i)
      x[i] = (3.4445F * x[i]) - (4.775F * cubic[i]) + (2.0315F * quintic[i]);
  }
  return x;
}

class OptimizerTest : public testing::Test {
 protected:
  void TakeFirstStep(TrainerOptions options) {
    options.device = "cpu";
    const auto trainer = Must(MakeTorchTrainer(model, options));
    Must(trainer->Step(made_up::Batch(model.encoding, 32, random),
                       {.learning_rate = kRate, .average_rate = 0.25F}));
    saved = made_up::Saved(*trainer);
  }

  // How far a tensor moved in one of the saved vectors, times `scale`.
  Values Movement(const std::string& vector, const std::string& name,
                  float scale) {
    Values movement = saved.tensors.at(vector + name).values;
    for (size_t i = 0; i < movement.size(); ++i)
      movement[i] = scale * (movement[i] - model.tensors.at(name).values[i]);
    return movement;
  }

  Random random{1};
  Model model = made_up::Network(made_up::Board(5, 5),
                                 {.blocks = 2, .channels = kChannels}, random);
  Safetensors saved;
};

TEST_F(OptimizerTest, ConvolutionsMoveAgainstTheOrthogonalisedGradient) {
  TakeFirstStep({.weight_decay = 0});
  const float size = kRate * 0.2F * std::sqrt(9.0F * kChannels);
  for (const std::string name : {"blocks.0.conv1", "blocks.1.conv2"}) {
    EXPECT_LT(RelativeError(
                  Movement("weights/", name, -1 / size),
                  NewtonSchulz(saved.tensors.at("momentum/" + name).values)),
              0.01);
  }
}

TEST_F(OptimizerTest, AdamFirstMovesEachWeightByTheLearningRate) {
  TakeFirstStep({.weight_decay = 0});
  for (const std::string name : {"stem.conv", "trunk.act.scale"}) {
    Values signs = saved.tensors.at("momentum/" + name).values;
    for (float& value : signs) value = std::copysign(1.0F, value);
    EXPECT_LT(RelativeError(Movement("weights/", name, -1 / kRate), signs),
              0.01);
  }
}

TEST_F(OptimizerTest, WithNoGradientWeightsDecayAndScalesStay) {
  TakeFirstStep({.weights = {}, .weight_decay = 2});
  for (const std::string name : {"blocks.0.conv1", "value.hidden"}) {
    EXPECT_LT(RelativeError(Movement("weights/", name, -0.5F / kRate),
                            model.tensors.at(name).values),
              1e-4);
  }
  EXPECT_EQ(Length(Movement("weights/", "trunk.act.scale", 1)), 0);
}

TEST_F(OptimizerTest, TheAverageTakesItsShareOfTheStep) {
  TakeFirstStep({});
  EXPECT_LT(RelativeError(Movement("average/", "stem.conv", 4),
                          Movement("weights/", "stem.conv", 1)),
            1e-3);
}

TEST_F(OptimizerTest, ALongGradientIsClipped) {
  TakeFirstStep({.max_gradient_norm = 0.01F});
  double squares = 0;
  for (const auto& [name, tensor] : saved.tensors) {
    if (!name.starts_with("momentum/")) continue;
    const bool muon =
        name.starts_with("momentum/blocks") && tensor.shape.size() == 4;
    squares += std::pow(Length(tensor.values) / (muon ? 0.05 : 0.1), 2);
  }
  EXPECT_NEAR(std::sqrt(squares), 0.01, 1e-5);
}

TEST_F(OptimizerTest, SgdFirstMovesEachWeightByTheRateTimesItsGradient) {
  TakeFirstStep({.weight_decay = 0, .rule = UpdateRule::kSgd});
  for (const std::string name :
       {"blocks.0.conv1", "stem.conv", "trunk.act.bias"}) {
    // The momentum has a tenth of the gradient.
    EXPECT_LT(RelativeError(Movement("weights/", name, -0.1F / kRate),
                            saved.tensors.at("momentum/" + name).values),
              0.01);
  }
}

}  // namespace
}  // namespace spar::net
