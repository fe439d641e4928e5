#include "net/model/grow.h"

#include "gmock/gmock.h"
#include "net/backends/select/load_network.h"
#include "rapidcheck/gtest.h"
#include "tests/net/sample_model.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

using testing::HasSubstr;

const Encoding kBoard = SampleEncoding(3, 3);

Answers AnswersOf(const Model& model) {
  const auto network =
      Must(LoadNetwork(model, kBoard, {"cpu", "winograd", "float32"}));
  return Must(Ask(*network, kBoard, model.probes));
}

RC_GTEST_PROP(GrowModel, LeavesTheOutputsUnchanged, (uint64_t seed)) {
  Random random(seed);
  const Architecture small{.blocks = 1 + random.Below(2),
                           .pool_every = random.Below(3)};
  Architecture large = small;
  large.blocks += random.Below(2);
  for (int* width :
       {&large.channels, &large.pool_channels, &large.policy_channels,
        &large.value_channels, &large.value_hidden}) {
    *width += 16 * random.Below(2);
  }
  large.channels += large.pool_channels - small.pool_channels;

  const Model model = SampleModel(kBoard, small, seed);
  const Model grown = Must(GrowModel(model, large, random));
  RC_ASSERT(grown.architecture == large);
  RC_ASSERT(Gap(AnswersOf(model), AnswersOf(grown)) < 1e-5F);
}

TEST(GrowModel, GivesNewUnitsInputsSoThatTheyCanLearn) {
  Random random(1);
  const Model grown = Must(GrowModel(SampleModel(kBoard, {}, 1),
                                     {.blocks = 5, .channels = 48}, random));
  for (const char* name : {"stem.conv", "blocks.0.conv1", "blocks.4.conv1"})
    EXPECT_NE(grown.tensors.at(name).values[47], 0) << name;
}

TEST(GrowModel, RefusesWhatWouldChangeTheFunction) {
  const Model model = SampleModel(kBoard, {.channels = 48, .pool_every = 2}, 1);
  const auto error = [&](const Architecture& other) {
    Random random(1);
    return ErrorOf(GrowModel(model, other, random));
  };
  EXPECT_THAT(error({.blocks = 3, .channels = 48, .pool_every = 2}),
              HasSubstr("shrink blocks from 4 to 3"));
  EXPECT_THAT(error({.channels = 48, .pool_every = 3}),
              HasSubstr("change pool_every"));
  EXPECT_THAT(error({.channels = 48, .pool_every = 2, .pool_channels = 32}),
              HasSubstr("shrink channels less pool_channels"));
}

}  // namespace
}  // namespace spar::net
