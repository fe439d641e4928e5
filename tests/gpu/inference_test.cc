#include <gmock/gmock.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "games/registry.h"
#include "net/backends/select/load_network.h"
#include "net/backends/torch/torch_network.h"
#include "search/self_play.h"
#include "tests/gpu/on_gpu.h"
#include "tests/net/sample_model.h"

namespace spar::net {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GpuInference : public OnGpu {
 protected:
  static std::shared_ptr<const Network> Load(
      const Model& model, const std::string& precision = "float32") {
    return Must(MakeTorchNetwork(model, model.encoding, "cuda", precision));
  }

  static float GapToReference(Backend& backend, const Model& model, int count) {
    const Encoding& board = model.encoding;
    const Probes probes = ProbesFor(model, board, count);
    Answers answers(board, count);
    Must(backend.Evaluate(InputsOf(probes), answers.room()));
    const auto exact = Must(MakeTorchNetwork(model, board, "cpu", "float32"));
    return Gap(Must(Ask(*exact, board, probes)), answers);
  }

  static Model Small(uint64_t seed, int channels = 32) {
    return SampleModel(SampleEncoding(4, 5),
                       {.blocks = 2, .channels = channels, .pool_every = 2},
                       seed);
  }
};

TEST_F(GpuInference, AgreesWithTheReferenceOnAnyShapeOfNetwork) {
  Random random(2);
  for (int i = 0; i < 25; ++i) {
    SCOPED_TRACE(i);
    const Model model = RandomlyShapedModel(random);
    const auto backend = Load(model)->NewBackend();
    for (const int count : {3, 16, 9, 1, 40, 33})
      EXPECT_LT(GapToReference(*backend, model, count), 2e-5);
  }
}

TEST_F(GpuInference, RunsAnMlpAndABatchLargerThanALane) {
  const Model model = SampleModel({.globals = 7, .outcomes = 6},
                                  {.blocks = 3, .channels = 32}, 1);
  const auto backend = Load(model)->NewBackend();
  for (const int count : {5, 20000, 6})
    EXPECT_LT(GapToReference(*backend, model, count), 2e-5);
}

TEST_F(GpuInference, HalfPrecisionIsCloseToTheReference) {
  const Model model = Small(1);
  const float gap =
      GapToReference(*Load(model, "float16")->NewBackend(), model, 8);
  EXPECT_GT(gap, 1e-5);
  EXPECT_LT(gap, 0.01);
}

TEST_F(GpuInference, AThousandNetworksShareTheGraphsOfTwoLanes) {
  const std::array models = {Small(1), Small(2), Small(3)};
  const int64_t before = Graphs();
  const auto backend = Load(models[0])->NewBackend();
  for (int i = 0; i < 1000; ++i) {
    const Model& model = models[i % models.size()];
    ASSERT_TRUE(backend->TakeWeights(*Load(model)));
    ASSERT_LT(GapToReference(*backend, model, 2), 2e-5);
  }
  EXPECT_LE(Graphs() - before, 2);
  EXPECT_EQ(gpu.streams, 2);
}

TEST_F(GpuInference, OldWeightsStayInUseBesideNewOnes) {
  const std::array models = {Small(1), Small(2)};
  const std::array backends = {Load(models[0])->NewBackend(),
                               Load(models[1])->NewBackend()};
  for (int i = 0; i < 8; ++i)
    EXPECT_LT(GapToReference(*backends[i % 2], models[i % 2], 2), 2e-5);
}

TEST_F(GpuInference, GraphsGoWithTheLastNetworkOfTheirArchitecture) {
  auto backend = Load(Small(1))->NewBackend();
  const auto wider = Load(Small(1, 48));
  EXPECT_FALSE(backend->TakeWeights(*wider));
  EXPECT_EQ(gpu.streams, 4);
  backend.reset();
  EXPECT_EQ(gpu.streams, 2);
}

TEST_F(GpuInference, AThreadThatWaitsLendsItsCore) {
  const Model model = Small(1);
  const auto network = Load(model);
  EXPECT_TRUE(
      LendsItsCore([&] { Must(Ask(*network, model.encoding, model.probes)); }));
}

TEST_F(GpuInference, SelfPlayBuildsOneBatchWhileTheOtherIsUnderWay) {
  const auto game = Must(MakeGame("go5"));
  const Model model =
      SampleModel(game->encoding(), {.blocks = 1, .channels = 16}, 1);
  absl::Notification returned;
  gpu.on_wait = [&] {
    EXPECT_TRUE(returned.WaitForNotificationWithTimeout(absl::Seconds(30)));
  };
  search::SelfPlay play(game, {.parallel_games = 6}, *Load(model), 1);
  Must(play.Step());
  EXPECT_EQ(play.evaluations(), 3);
  returned.Notify();
  Must(play.Step());
  EXPECT_EQ(play.evaluations(), 6);
}

TEST_F(GpuInference, SelfPlayGoesOnAcrossDevicesAndArchitectures) {
  const auto game = Must(MakeGame("go3"));
  const auto load = [&](int channels, const char* device) {
    const Model model =
        SampleModel(game->encoding(), {.blocks = 1, .channels = channels}, 1);
    return Must(LoadNetwork(model, game->encoding(),
                            {.device = device, .precision = "float32"}));
  };
  search::SelfPlay play(game, {.parallel_games = 5}, *load(16, "cpu"), 1);
  for (const auto& network : {load(16, "cuda"), load(16, "cuda"),
                              load(32, "cuda"), load(32, "cpu")}) {
    Must(play.SetNetwork(*network));
    std::vector<search::PlayedGame> games;
    while (games.empty()) games = Must(play.Step());
    const auto state = game->Start();
    for (const search::PlayedMove& move : games[0].moves)
      state->Play(move.move);
    EXPECT_EQ(state->turn(), Turn::kOver);
  }
}

class GpuChoice : public GpuInference {
 protected:
  absl::StatusOr<std::shared_ptr<const Network>> Choose(
      const Model& model, BackendOptions options) {
    options.notify = [this](std::string_view line) { said.emplace_back(line); };
    return LoadNetwork(model, model.encoding, options);
  }

  std::vector<std::string> said;
};

TEST_F(GpuChoice, ANetworkThatIsFasterOnTheCpuRunsThereAndSaysSo) {
  gpu.on_wait = [] { absl::SleepFor(absl::Milliseconds(100)); };
  EXPECT_EQ(Must(Choose(Small(1), {.precision = "float32"}))->device(), "cpu");
  EXPECT_THAT(said, ElementsAre("the 2x32 network is evaluated on the CPU, "
                                "where it is faster than on a simulated GPU"));
  EXPECT_EQ(Must(Choose(Small(1), {.device = "cuda"}))->Describe(),
            "libtorch float16 on cuda:0");
}

TEST_F(GpuChoice, ANetworkThatIsFasterOnTheGpuRunsThere) {
  gpu.skips_graphs = true;
  const Model large =
      SampleModel(SampleEncoding(13, 13), {.blocks = 10, .channels = 128}, 1);
  EXPECT_EQ(Must(Choose(large, {.precision = "float32"}))->device(), "cuda:0");
  EXPECT_THAT(said, testing::IsEmpty());
}

TEST_F(GpuChoice, HalfPrecisionThatOverflowsGivesWayAndSaysSo) {
  Model model = Small(1);
  model.tensors.at("trunk.act.bias").values[0] = 1e5F;
  EXPECT_EQ(Must(Choose(model, {.device = "cuda"}))->precision(), "float32");
  EXPECT_THAT(said, ElementsAre("libtorch float16 on cuda:0 is too rough for "
                                "this network; using the slower libtorch "
                                "float32 on cuda:0"));
}

TEST_F(GpuChoice, AGpuThatFailsIsNotPassedOver) {
  Fail(kOutOfMemory);
  for (const char* device : {"auto", "cuda"}) {
    EXPECT_THAT(ErrorOf(Choose(Small(1, 64), {.device = device})),
                HasSubstr("the GPU is out of memory"));
  }
}

}  // namespace
}  // namespace spar::net
