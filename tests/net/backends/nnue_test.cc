#include "net/backends/cpu/nnue.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hwy/targets.h"
#include "net/backends/cpu/mlp.h"
#include "net/backends/select/load_network.h"
#include "net/backends/torch/torch_network.h"
#include "net/model/grow.h"
#include "net/model/model_file.h"
#include "tests/net/sample_model.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

using ::testing::HasSubstr;

Model RandomNnue(Random& random) {
  return SampleModel({.height = 1 + random.Below(7),
                      .width = 1 + random.Below(7),
                      .planes = 1 + random.Below(32),
                      .globals = 1 + random.Below(20),
                      .policy_planes = 1 + random.Below(8),
                      .policy_extras = random.Below(3),
                      .outcomes = 2 + random.Below(5)},
                     {.blocks = 2 + random.Below(3),
                      .channels = 16 * (1 + random.Below(20)),
                      .value_hidden = 16 * (1 + random.Below(5)),
                      .nnue = true},
                     random());
}

Answers AnswersOf(const std::shared_ptr<const Network>& network,
                  const Model& model) {
  return Must(Ask(*network, model.encoding, model.probes));
}

TEST(Nnue, AgreesWithLibTorchInAnyShapeOnEveryInstructionSet) {
  Random random(1);
  for (int i = 0; i < 20; ++i) {
    const Model model = RandomNnue(random);
    const Answers exact = AnswersOf(
        Must(MakeTorchNetwork(model, model.encoding, "cpu", "float32")), model);
    EXPECT_LT(Gap(exact, AnswersOf(cpu::MakeMlp(model), model)), 1e-5);
    for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSSE3}) {
      if ((hwy::SupportedTargets() & target) == 0) continue;
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_LT(Gap(exact, AnswersOf(cpu::MakeNnue(model), model)), 0.03)
          << i << " " << hwy::TargetName(target);
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(Nnue, AnAnswerDoesNotDependOnThoseBeforeIt) {
  Random random(2);
  const Model model = RandomNnue(random);
  const Encoding& encoding = model.encoding;
  const auto network = cpu::MakeNnue(model);
  const Answers in_order = AnswersOf(network, model);
  const auto backend = network->NewBackend();
  for (int i = 0; i < 200; ++i) {
    const size_t probe = random.Below(model.probes.count);
    const auto part = [&](const auto& values, size_t each) {
      return std::span(values).subspan(probe * each, each);
    };
    std::vector<float> outcomes(encoding.outcomes);
    backend->evaluator()->Evaluate(
        random.Below(2), part(model.probes.points, encoding.points()),
        part(model.probes.globals, encoding.globals), outcomes);
    ASSERT_THAT(outcomes, testing::ElementsAreArray(
                              part(in_order.outcomes, encoding.outcomes)));
    ASSERT_EQ(backend->evaluator()->PolicyLogit(0),
              part(in_order.policy, encoding.policy_size())[0]);
  }
}

TEST(Nnue, NoSumOverflowsWhenEveryInputAndWeightPullsOneWay) {
  Random random(3);
  Model model = RandomNnue(random);
  for (auto& [name, tensor] : model.tensors) {
    for (float& value : tensor.values) value = 100 * std::abs(value);
  }
  std::ranges::fill(model.probes.points,
                    ~PointBits{0} >> (32 - model.encoding.planes));
  EXPECT_LT(Gap(AnswersOf(cpu::MakeMlp(model), model),
                AnswersOf(cpu::MakeNnue(model), model)),
            0.01);
}

TEST(Nnue, ComesBackFromItsFileAndGrowsWiderWithoutChanging) {
  Random random(4);
  const Model model = RandomNnue(random);
  EXPECT_EQ(Must(ParseModel(SerializeModel(model))), model);
  Architecture wider = model.architecture;
  wider.channels += 32;
  wider.value_hidden += 16;
  EXPECT_LT(Gap(AnswersOf(cpu::MakeMlp(model), model),
                AnswersOf(cpu::MakeMlp(Must(GrowModel(model, wider, random))),
                          model)),
            1e-5);
}

TEST(Nnue, PlaysOnlyOnItsOwnBoardAndWithoutAScore) {
  Random random(5);
  Model model = RandomNnue(random);
  EXPECT_EQ(Must(LoadNetwork(model, model.encoding, {}))->Describe(),
            "nnue int16");
  EXPECT_NE(Must(LoadNetwork(model, model.encoding, {.precision = "float32"}))
                ->NewBackend()
                ->evaluator(),
            nullptr);
  Encoding other = model.encoding;
  ++other.width;
  EXPECT_THAT(ErrorOf(LoadNetwork(model, other, {})),
              HasSubstr("other inputs"));
  model.encoding.has_score = true;
  EXPECT_THAT(ErrorOf(ParseModel(SerializeModel(model))),
              HasSubstr("no score"));
}

TEST(Nnue, ProbesLoseThePlanesThatHaveNoWeights) {
  Model model = SampleModel({.height = 2,
                             .width = 2,
                             .planes = 3,
                             .globals = 1,
                             .policy_planes = 1,
                             .outcomes = 3},
                            {.nnue = true}, /*seed=*/6);
  std::ranges::fill(model.probes.points, ~PointBits{0});
  EXPECT_THAT(ProbesFor(model, model.encoding).points, testing::Each(7));
  Must(LoadNetwork(model, model.encoding, {}));
}

}  // namespace
}  // namespace spar::net
