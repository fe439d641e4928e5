#include <gmock/gmock.h>

#include <cmath>
#include <memory>
#include <string>

#include "net/backends/select/load_network.h"
#include "net/backends/torch/torch_network.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/gpu/on_gpu.h"
#include "tests/net/sample_model.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

// The shapes here are those of tests/support/simulated_kernels.cc.
class GpuKernels : public OnGpu {
 protected:
  GpuKernels() { gpu.runs_kernels = true; }

  static Model Tiny() {
    return SampleModel({.height = 4,
                        .width = 5,
                        .planes = 29,
                        .globals = 3,
                        .policy_planes = 4,
                        .outcomes = 3},
                       {.blocks = 1, .channels = 16, .value_hidden = 128}, 1);
  }

  static std::shared_ptr<const Network> ByKernel(const Model& model) {
    return Must(MakeTorchNetwork(model, model.encoding, "cuda", "float16",
                                 Execution::kKernel));
  }

  static float GapToReference(const Model& model, int count) {
    const Encoding& board = model.encoding;
    const Probes probes = ProbesFor(model, board, count);
    const auto exact = Must(MakeTorchNetwork(model, board, "cpu", "float32"));
    return Gap(Must(Ask(*exact, board, probes)),
               Must(Ask(*ByKernel(model), board, probes)));
  }
};

// Two blocks of threads take four boards at a time, so one takes a second tile
// that is nearly empty.
TEST_F(GpuKernels, TheNetworkAgreesWithTheReferenceOnSeveralBoardsAtOnce) {
  const Model model = SampleModel(
      SampleEncoding(9, 9),
      {.blocks = 2, .channels = 48, .pool_every = 2, .value_channels = 32}, 1);
  EXPECT_LT(GapToReference(model, 9), 0.002);
}

TEST_F(GpuKernels, TheNetworkAgreesWithTheReferenceOnNineteenLines) {
  const Model model = SampleModel(SampleEncoding(19, 19),
                                  {.blocks = 1,
                                   .channels = 32,
                                   .pool_every = 1,
                                   .policy_channels = 32,
                                   .value_hidden = 16},
                                  1);
  EXPECT_LT(GapToReference(model, 3), 0.002);
}

TEST_F(GpuKernels, TheNetworkAgreesWithTheReferenceWithoutScoreOrPooling) {
  EXPECT_LT(GapToReference(Tiny(), 11), 0.002);
}

TEST_F(GpuKernels, ANarrowNetworkGetsTheKernelAndAWideOneLibTorch) {
  std::string notices;
  BackendOptions options = {.device = "cuda"};
  options.notify = [&](std::string_view notice) { notices += notice; };
  const Model narrow = Tiny();
  EXPECT_EQ(Must(LoadNetwork(narrow, narrow.encoding, options))->Describe(),
            "cuda float16 on cuda:0");
  const Model wide =
      SampleModel(SampleEncoding(3, 3), {.blocks = 1, .channels = 144}, 1);
  EXPECT_EQ(Must(LoadNetwork(wide, wide.encoding, options))->Describe(),
            "libtorch float16 on cuda:0");
  EXPECT_EQ(notices, "");

  options.backend = "cuda";
  EXPECT_THAT(
      ErrorOf(LoadNetwork(wide, wide.encoding, options)),
      testing::HasSubstr("up to 128 channels, and this network has 144"));
}

TEST_F(GpuKernels, SelfPlayLeavesRoomWhileTrainingWaitsForTheGpu) {
  const Model model = Tiny();
  const auto network = ByKernel(model);
  const auto blocks_taken = [&] {
    Must(Ask(*network, model.encoding, ProbesFor(model, model.encoding, 9)));
    return gpu.last_blocks.load();
  };
  Random random(1);
  const Encoding board = made_up::Board(3, 3);
  const auto trainer =
      Must(MakeTorchTrainer(made_up::Network(board, {.blocks = 1}, random),
                            {.device = "cuda"}, GradientMethod::kFloat32));
  int while_training = 0;
  gpu.on_wait = [&, trainer_thread = std::this_thread::get_id()] {
    if (std::this_thread::get_id() == trainer_thread)
      while_training = blocks_taken();
  };
  Must(trainer->Step(made_up::Batch(board, 4, random), {}));
  EXPECT_EQ(while_training, 1);
  EXPECT_EQ(blocks_taken(), 2);
}

// The second step is played from the graph.
TEST_F(GpuKernels, TheNormsGiveLibTorchsGradientsAndStatistics) {
  Random random(1);
  const Encoding board = made_up::Board(7, 7);
  const Model model = made_up::Network(
      board, {.blocks = 2, .channels = 48, .pool_every = 2}, random);
  const std::array batches = {made_up::Batch(board, 9, random),
                              made_up::Batch(board, 9, random)};
  const auto train = [&](const char* device, GradientMethod method) {
    const auto trainer =
        Must(MakeTorchTrainer(model, {.device = device}, method));
    for (const TrainingBatch& batch : batches)
      Must(trainer->Step(batch, {.learning_rate = 0}));
    return made_up::Saved(*trainer);
  };
  gpu.last_blocks = 0;
  const Safetensors fused = train("cuda", GradientMethod::kBfloat16);
  EXPECT_GT(gpu.last_blocks, 0);
  for (const auto& [name, exact] :
       train("cpu", GradientMethod::kFloat32).tensors) {
    if (name.starts_with("squares/")) continue;
    EXPECT_LE(RelativeError(fused.tensors.at(name).values, exact.values),
              name.starts_with("momentum/") ? 0.25 : 0.02)
        << name;
  }
}

}  // namespace
}  // namespace spar::net
